import type { Case } from "../../../core/case.ts";
import { type GradedCase, isFailure } from "../../../core/graded-case.ts";
import { type FoundModes, isConfirmed, type Mode } from "../../../core/mode.ts";
import { behaviourFeatures } from "../../../features/behaviours/features.ts";
import { groupingOf } from "../../../features/groups.ts";
import { hasLabels, propertiesIn } from "../../../features/labelled.ts";
import type { Nearness } from "../../../features/nearness.ts";
import { nearnessSlices, type QuestionVectors } from "../../../features/nearness.ts";
import { matcherOf } from "../../../features/rule.ts";
import { withShares } from "../../../features/shares.ts";
import { slicesOf, slicesOver } from "../../../features/slices.ts";
import { randomStream } from "../../../numeric/random.ts";
import type { Survey } from "../../../sources/source.ts";
import type { Entry, Hints, Round } from "../../../study/round.ts";
import { canTest } from "./labelled/label-search.ts";

export interface GroupedResults extends Pick<Survey, "groupOf">, Pick<FoundModes, "observations"> {
  /** The columns that tell groups apart, and so are no features. */
  columns: string[];
}

export function groupedResults(
  graded: readonly GradedCase[],
  column?: string,
  dataset?: readonly Case[],
): GroupedResults {
  const rows = graded.map((each) => each.case);
  const { firsts, columns, unit, count } = groupingOf(rows, {
    column,
    dataset,
    values: graded.map((each) => Number(isFailure(each))),
  });
  const groups = new Map<string, string>();
  for (const [place, first] of firsts.entries()) if (first !== place) groups.set(rows[place]!.id, rows[first]!.id);
  return { groupOf: ({ id }) => groups.get(id) ?? id, columns, observations: { count, unit } };
}

/** Adds topics by meaning, among those of the survey's cases that are `embedded`. No result plays a part in them. */
export async function withNearness(
  survey: Survey,
  embedded: readonly Case[],
  vectors: QuestionVectors,
  seed: number,
): Promise<Survey> {
  await vectors.learn(embedded);
  const places = new Map(survey.cases.map(({ id }, place) => [id, place]));
  const cuts = (await nearnessSlices(embedded, vectors.of, randomStream(seed, "nearness"))).map((cut) => ({
    ...cut,
    rows: cut.rows.map((row) => places.get(embedded[row]!.id)!).sort(),
  }));
  return { ...survey, slices: withShares([...survey.slices, ...cuts], survey.cases.length) };
}

/** Adds what the agent did in those of the survey's cases that were `played`. No verdict plays a part in the list. */
export function withBehaviours(
  survey: Survey,
  played: readonly Case[],
  limit: number | undefined,
  seed: number,
): Survey {
  const features = behaviourFeatures(
    played.flatMap(({ conduct }) => conduct ?? []),
    limit,
  );
  if (features.length === 0) return survey;
  const own = slicesOf(played, { features, topicsIn: [] }, randomStream(seed, "behaviours"));
  const cuts = slicesOver(survey.cases, { cases: played, slices: own });
  return { ...survey, slices: withShares([...survey.slices, ...cuts], survey.cases.length) };
}

/** The round that tests listed rules on results that exist already. Each mode gets all its failures, and its share of the rows. */
export function listedRound(
  modes: readonly Mode[],
  hints: Hints,
  graded: readonly GradedCase[],
  survey: Survey,
  nearness: Nearness,
): { modes: Mode[]; round: Round } {
  const rules = modes.map(({ id, rule, within, cases }) => {
    const [properties, isComparable] = [propertiesIn(rule), matcherOf(within)];
    const counts = (row: Case): boolean => isComparable(row) && canTest(properties, row, survey);
    // The rows that were set aside to suggest a property cannot test it, but they count in its share.
    const isMeasured = (row: Case): boolean => properties.length === 0 || hasLabels(row, properties);
    return { id, holds: matcherOf(rule, nearness), counts, isMeasured, failures: new Set(cases), held: 0, measured: 0 };
  });
  const entries = graded.map((each): Entry => {
    const row = each.case;
    const inside = rules.filter(({ holds }) => holds(row));
    const countsIn = rules.filter(({ counts }) => counts(row));
    for (const rule of rules) if (rule.isMeasured(row)) rule.measured++;
    for (const rule of inside) {
      if (rule.isMeasured(row)) rule.held++;
      if (isFailure(each)) rule.failures.add(row.id);
    }
    return {
      id: row.id,
      inside: inside.map(({ id }) => id),
      ...(countsIn.length < rules.length && { countsIn: countsIn.map(({ id }) => id) }),
      ...(survey.groupOf(row) !== row.id && { group: survey.groupOf(row) }),
    };
  });
  const tests = modes
    .filter((mode) => !isConfirmed(mode))
    .map(({ id }) => ({ mode: id, controlsFrom: "the other rows", share: hints[id]!.share }));
  return {
    modes: modes.map((mode, place) => {
      const { failures, held, measured } = rules[place]!;
      return { ...mode, cases: [...failures], share: held / measured };
    }),
    round: { tests, waves: [entries], isOver: true },
  };
}
