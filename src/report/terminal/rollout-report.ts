import type { Arm } from "../../stress/run-rollout.ts";
import type { ArmSummary, MonitorSummary, RolloutSummary, SteeringEffect } from "../rollout-summary.ts";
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
          arm.played < arm.episodes ? `${count(arm.played)} of ${count(arm.episodes)}` : count(arm.episodes),
          ...[arm.return, arm.length, arm.reward, arm.speed].map(decimal),
          arm.played > 0 ? count(arm.crashes) : "n/a",
          decimal(arm.uncertainty),
        ]),
      ]),
      ...arms.map(armLine),
      arms.some((arm) => arm.played < arm.episodes) &&
        wrapped("  ", "Episodes that ended as invalid or errored are left out of the means."),
      trouble && wrapped("  ", `One of the errors: ${oneLine(trouble.detail!, 400)}`),
    ),
    steering &&
      lines(
        `Effect of steering by ${oneLine(steering.run)}, paired by episode (95% intervals)`,
        table([
          ["", "pairs", "reward a step", "return", "uncertainty"],
          ...steering.effects.map((each) => [
            ARM_NAMES[each.arm],
            count(each.pairs),
            ...[each.reward, each.return, each.uncertainty].map(estimateText),
          ]),
        ]),
        ...steering.effects.map(samenessLine),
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

function samenessLine({ arm, sameAsGiven }: SteeringEffect): string | undefined {
  if (!sameAsGiven) return undefined;
  const when = sameAsGiven === 1 ? "every step, so any difference is chance" : `${percent(sameAsGiven)} of steps`;
  return wrapped("  ", `The ${ARM_NAMES[arm]} were the same as "${ARM_NAMES.plain}" at ${when}.`);
}

function aucText({ auc, aucInterval }: MonitorSummary): string {
  return auc !== null && aucInterval
    ? `AUC ${decimal(auc)} (95% interval ${aucInterval.map(decimal).join(" to ")}).`
    : "Too few steps to tell the AUC. It needs five uncertain and five certain steps, each kind from two or more episodes. Play more --episodes.";
}

function monitorSection(monitor: MonitorSummary): string {
  const { run, steps, uncertainSteps, falsePositiveRate, alertRate, uncertainRate, novelRate } = monitor;
  return lines(
    `Monitor from ${oneLine(run)}, over ${count(steps, "step")}`,
    wrapped("  ", aucText(monitor)),
    `  False-positive rate ${percent(falsePositiveRate)}, alert rate ${percent(alertRate)}.`,
    `  ${percent(uncertainRate)} of steps were uncertain (${count(uncertainSteps)}), and ${percent(novelRate)} were unlike any of its scenarios.`,
  );
}
