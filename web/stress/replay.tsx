import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Frame, Replay } from "../../src/report/page/rollout-data.ts";
import { Badge, Banner } from "../ui/index.ts";
import { knownScene, SceneDrawing } from "./drawing.tsx";
import { actionLabel, decimal, Perturbations } from "./parts.tsx";

const FRAME_MILLISECONDS = { highway: 600, crowd: 250, lander: 40, other: 400 };

function StepFacts({ frame }: { frame: Frame }): JSX.Element {
  const { action, reward, speed, uncertainty, perturbations, monitored } = frame;
  const facts = {
    Action: <b>{actionLabel(action)}</b>,
    Reward: decimal(reward),
    "Return so far": decimal(frame.return),
    Speed: speed !== undefined && decimal(speed),
    Uncertainty: uncertainty !== undefined && decimal(uncertainty),
    Perturbations: perturbations && <Perturbations state={perturbations} />,
    Monitor: monitored && (
      <span class="perturbations">
        <Badge tone={monitored.alert ? "fail" : "pass"}>{monitored.alert ? "alert" : "no alert"}</Badge>
        {monitored.novel && <Badge tone="warn">novel</Badge>}
        risk {decimal(monitored.risk)}
        {monitored.wasUncertain !== null &&
          `; in its safest states the planner was ${monitored.wasUncertain ? "uncertain" : "certain"}`}
      </span>
    ),
  };
  return (
    <dl class="step-facts">
      {Object.entries(facts).flatMap(([name, value]) =>
        value
          ? [
              <dt key={name} class="muted">
                {name}
              </dt>,
              <dd key={`${name} value`}>{value}</dd>,
            ]
          : [],
      )}
    </dl>
  );
}

export function Player({ replay: { frames, length, ending, detail } }: { replay: Replay }): JSX.Element {
  const [position, setPosition] = useState(0);
  const [isStarted, setStarted] = useState(false);
  const last = frames.length - 1;
  const isPlaying = isStarted && position < last;
  const frame = frames[position];
  const scene = knownScene(frame?.scene);
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => setPosition(position + 1), FRAME_MILLISECONDS[scene?.kind ?? "other"]);
    return () => clearTimeout(timer);
  }, [isPlaying, position, scene?.kind]);
  if (!frame)
    return (
      <Banner>
        The episode ended as {ending} before its first step. {detail}
      </Banner>
    );

  function toggle(): void {
    if (position === last) setPosition(0);
    setStarted(!isPlaying);
  }
  function seek(to: number): void {
    setStarted(false);
    setPosition(to);
  }
  const where = `Step ${frame.step + 1} of ${length}`;
  return (
    <>
      <div class="player">
        <button type="button" class="primary" onClick={toggle} disabled={last === 0}>
          {isPlaying ? "Pause" : "Play"}
        </button>
        <div>
          <input
            type="range"
            aria-label="Step"
            aria-valuetext={where}
            min={0}
            max={last}
            value={position}
            onInput={(event) => seek(event.currentTarget.valueAsNumber)}
          />
          <div class="alerts" aria-hidden="true">
            {frames.map(({ step, monitored }) => (
              <span key={step} class={monitored?.alert ? "alert" : undefined} />
            ))}
          </div>
        </div>
        <span class="number small">{where}</span>
      </div>
      <div class={scene?.kind === "highway" ? "stack" : "columns"}>
        {scene && <SceneDrawing scene={scene} />}
        <StepFacts frame={frame} />
      </div>
      <p class="muted small">
        The drawing shows the moment before the action. The episode ends as: {ending}. {detail}
        {frames.some(({ monitored }) => monitored?.alert) && " Marks under the slider are the monitor's alerts."}
        {frames.length < length! && ` The replay keeps ${frames.length} of its steps.`}
      </p>
    </>
  );
}
