import type { Arm } from "../../stress/run-rollout.ts";
import type { ArmSummary, MonitorSummary, RolloutSummary } from "../rollout-summary.ts";
import { costSection, heading } from "./overview.ts";
import { decimal, estimateText, sharesText, stateText } from "./planning-text.ts";
import { count, lines, oneLine, percent, sections, table, wrapped } from "./text.ts";

const ARM_NAMES: Record<Arm, string> = { plain: "as given", best: "best states", worst: "worst states" };

export function rolloutReport(summary: RolloutSummary): string {
  const { target, environment, perturbations, arms, steering, monitor, episodes } = summary;
  const trouble = episodes.find(({ detail }) => detail);
  return sections(
    heading(
      `Rollouts of ${target} in ${environment}${target === "expert" ? "" : ` (${stateText(perturbations)})`}`,
      summary,
    ),
    lines(
      table([
        ["", "episodes", "return", "length", "reward a step", "speed", "crashes", "uncertainty"],
        ...arms.map((arm) => [
          ARM_NAMES[arm.arm],
          count(arm.episodes),
          ...[arm.return, arm.length, arm.reward, arm.speed].map(decimal),
          count(arm.crashes),
          decimal(arm.uncertainty),
        ]),
      ]),
      ...arms.map(armLine),
      trouble &&
        wrapped("  ", `Errored episodes are left out of the means. One of them: ${oneLine(trouble.detail!, 400)}`),
    ),
    steering &&
      lines(
        `Effect of steering by ${oneLine(steering.run)}, paired by episode (95% intervals)`,
        table([
          ["", "reward a step", "return", "uncertainty"],
          ...steering.effects.map((each) => [
            ARM_NAMES[each.arm],
            ...[each.reward, each.return, each.uncertainty].map(estimateText),
          ]),
        ]),
      ),
    monitor && monitorSection(monitor),
    summary.cost.calls > 0 && costSection(summary),
  );
}

function armLine({ arm, endings, actionCounts }: ArmSummary): string {
  const ended = Object.entries(endings).map(([ending, times]) => `${times} ${ending}`);
  const actions = Object.keys(actionCounts).length > 0 ? ` Actions: ${sharesText(actionCounts)}.` : "";
  return wrapped(`  ${ARM_NAMES[arm]}: `, `Endings: ${ended.join(", ")}.${actions}`);
}

function monitorSection({
  run,
  steps,
  auc,
  falsePositiveRate,
  alertRate,
  uncertainRate,
  novelRate,
}: MonitorSummary): string {
  return lines(
    `Monitor from ${oneLine(run)}, over ${count(steps, "step")}`,
    `  AUC ${auc === null ? "n/a (it needs both certain and uncertain steps)" : decimal(auc)}, false-positive rate ${percent(falsePositiveRate)}, alert rate ${percent(alertRate)}`,
    `  ${percent(uncertainRate)} of steps were uncertain, and ${percent(novelRate)} were unlike any of its scenarios.`,
  );
}
