import type { JSX } from "preact";
import { isVectorSpace } from "../../src/environments/environment.ts";
import type { Replay, RolloutPageData } from "../../src/report/page/rollout-data.ts";
import type { MonitorSummary } from "../../src/report/rollout-summary.ts";
import { LEFT_OUT, samenessText, TOO_FEW_STEPS } from "../../src/report/rollout-text.ts";
import type { Arm } from "../../src/stress/run-rollout.ts";
import { Banner, Card, count, navigate, percent, plural, Stat, useRoute } from "../ui/index.ts";
import { ActionBars, ActionDistribution } from "./actions.tsx";
import { Change, decimal, domainOf, stateLabel, Table } from "./parts.tsx";
import { Player } from "./replay.tsx";

const ARM_NAMES: Record<Arm, string> = { plain: "As given", best: "Best states", worst: "Worst states" };

function Arms({ data: { arms, environment, perturbations } }: { data: RolloutPageData }): JSX.Element {
  return (
    <Card title="How the episodes went" note={`In ${environment}, given ${stateLabel(perturbations)}. ${LEFT_OUT}`}>
      <Table
        isNumeric
        head={["Arm", "Episodes", "Crashes", "Return", "Length", "Reward a step", "Speed", "Uncertainty", "Endings"]}
        rows={arms.map((arm) => [
          <b key="name">{ARM_NAMES[arm.arm]}</b>,
          arm.played < arm.episodes ? `${count(arm.played)} of ${count(arm.episodes)}` : count(arm.episodes),
          arm.played > 0 ? count(arm.crashes) : "n/a",
          ...[arm.return, arm.length, arm.reward, arm.speed, arm.uncertainty].map(decimal),
          Object.entries(arm.endings)
            .map(([ending, times]) => `${times} ${ending}`)
            .join(", "),
        ])}
      />
    </Card>
  );
}

function Steering({ run, effects }: NonNullable<RolloutPageData["steering"]>): JSX.Element {
  return (
    <Card
      title="Effect of steering"
      note={`Steered by the stress run ${run}. Each steered arm less the one as given, paired by episode. Bars are 95% intervals, and grey ones include zero.`}
    >
      <Table
        head={["Arm", "Pairs", "Reward a step", "Return", "Uncertainty"]}
        rows={effects.map((effect) => [
          <b key="name">{ARM_NAMES[effect.arm]}</b>,
          count(effect.pairs),
          ...(["reward", "return", "uncertainty"] as const).map((name) => (
            <Change
              key={name}
              change={effect[name]}
              domain={domainOf(effects.map((each) => each[name]))}
              higherIsBetter={name !== "uncertainty"}
            />
          )),
        ])}
      />
      {effects.map(samenessText).map((text) => text && <p key={text}>{text}</p>)}
    </Card>
  );
}

function Monitor({
  run,
  steps,
  auc,
  aucInterval,
  falsePositiveRate,
  alertRate,
  uncertainRate,
  novelRate,
}: MonitorSummary): JSX.Element {
  return (
    <Card
      title="The monitor"
      note={`Made from the stress run ${run}. How well it foresaw the planner's uncertainty, over ${plural(steps, "step")}.`}
    >
      <div class="stats">
        <Stat
          label="AUC"
          value={decimal(aucInterval ? auc : null)}
          note={aucInterval ? `${aucInterval.map(decimal).join(" to ")} (95% interval); 0.50 is chance` : TOO_FEW_STEPS}
        />
        <Stat label="Alerts" value={percent(alertRate)} note={`${percent(uncertainRate)} were uncertain`} />
        <Stat label="False positives" value={percent(falsePositiveRate)} note="of the certain steps" />
        <Stat label="Novel steps" value={percent(novelRate)} note="unlike any of its scenarios" />
      </div>
    </Card>
  );
}

function Replays({ data: { replays, episodeCount } }: { data: RolloutPageData }): JSX.Element {
  const nameOf = ({ arm, episode }: Replay): string => `${arm}-${episode + 1}`;
  const { episode: chosen } = useRoute();
  const replay = replays.find((each) => nameOf(each) === chosen) ?? replays[0]!;
  return (
    <Card
      title="Replay"
      note={episodeCount > replays.length && `The first ${replays.length} of ${episodeCount} episodes.`}
    >
      <div class="row">
        <select
          aria-label="Episode"
          value={nameOf(replay)}
          onChange={(event) => navigate({ episode: event.currentTarget.value })}
        >
          {replays.map((each) => (
            <option key={nameOf(each)} value={nameOf(each)}>
              Episode {each.episode + 1}, {ARM_NAMES[each.arm].toLowerCase()}: {each.ending}, return{" "}
              {decimal(each.return)}
            </option>
          ))}
        </select>
      </div>
      <Player key={nameOf(replay)} replay={replay} />
    </Card>
  );
}

function Actions({ data: { arms, actions, replays } }: { data: RolloutPageData }): JSX.Element {
  const replayed = (arm: Arm) => replays.flatMap((each) => (each.arm === arm ? each.frames : []));
  return (
    <Card title="Actions played" note={isVectorSpace(actions) && "In the steps that can be replayed."}>
      <div class="arm-actions">
        {arms.map(({ arm, actionCounts }) => (
          <div key={arm} class="stack tight">
            <h4>{ARM_NAMES[arm]}</h4>
            {isVectorSpace(actions) || Object.keys(actionCounts).length === 0 ? (
              <ActionDistribution actions={replayed(arm).map(({ action }) => action)} space={actions} />
            ) : (
              <ActionBars counts={actions.map((name) => [name, actionCounts[name] ?? 0])} />
            )}
          </div>
        ))}
      </div>
    </Card>
  );
}

export function RolloutView({ data }: { data: RolloutPageData }): JSX.Element {
  return (
    <div class="stack">
      {data.errors.map(({ detail, episodes }) => (
        <Banner key={detail}>
          {plural(episodes, "episode")} errored, which the means leave out: {detail}
        </Banner>
      ))}
      <Arms data={data} />
      {data.steering && <Steering {...data.steering} />}
      {data.monitor && <Monitor {...data.monitor} />}
      {data.replays.length > 0 && <Replays data={data} />}
      <Actions data={data} />
    </div>
  );
}
