import { type GradedCase, isFailure, rateOf } from "../../../core/graded-case.ts";
import { rowIdOf } from "../../../core/origin.ts";
import type { Region } from "../../../core/rule.ts";
import { propertiesIn } from "../../../features/labelled.ts";
import type { Nearness, VectorOf } from "../../../features/nearness.ts";
import { featureOf, matcherOf, ruleWording } from "../../../features/rule.ts";
import { type Slice, slicesOver } from "../../../features/slices.ts";
import { problemsOf } from "../../../grading/problems/verdict.ts";
import { areSame } from "../../../numeric/rows.ts";
import { contrastGain, type Rate } from "../../../numeric/significance.ts";
import type { Survey } from "../../../sources/source.ts";
import { errorParts, type Mistake } from "../../../study/errors.ts";
import { observationsOf } from "../../../study/observations.ts";
import { LEAD_LEVEL, type Searched } from "../../../study/search.ts";
import { habitsIn } from "./habits.ts";
import { canTest, searchWithLabels } from "./labelled/label-search.ts";
import { neighbourhoodOf } from "./neighbourhoods.ts";

/** A habit's rule is one of the many that name a single answer. */
const HABIT_SHARE = 0.01;

/** A rule before it is described or tested. */
export interface Candidate extends Region {
  /** The failures that meet it. */
  members: GradedCase[];
  /** What the search saw. It chose those cases, so these only guide how many fresh ones to ask. */
  inside: Rate;
  outside: Rate;
  /** For a rule that the results themselves test: its share of the error rate. */
  share?: number;
  /** Another rule that picks the same rows, so that the results cannot tell the two apart. */
  alias?: string;
  /** For a habit: the answer that the model keeps giving. */
  answer?: string;
}

interface Results {
  /** Decided cases. */
  graded: readonly GradedCase[];
  mistakes: ReadonlyMap<GradedCase, Mistake>;
  /** What the source knows. Without it, clusters are the only proposers, as in the paper. */
  survey: Survey;
  /** Rules that an earlier round confirmed. They come first among the candidates. */
  settled?: readonly Region[];
  clustering?: { clusters: GradedCase[][]; vectorOf: VectorOf; nearness: Nearness };
}

type Proposed = Omit<Candidate, "members" | "inside" | "outside"> & { rows: GradedCase[]; cluster?: GradedCase[] };

/** A word makes its questions longer, or brings a number with it. Then either may be the cause. */
function wordFor({ rule: [condition, ...others], rows: own }: Searched, slices: readonly Slice[]): string | undefined {
  if (others.length > 0 || featureOf(condition!).tier !== "measure") return undefined;
  const word = slices.find(({ feature, rows }) => ["word", "template"].includes(feature.tier) && areSame(rows, own));
  return word && ruleWording([word.condition]);
}

/** The cluster that explains the most is taken first. One whose failures are mostly explained already adds nothing. */
function fromClusters(
  rows: readonly GradedCase[],
  earlier: readonly Proposed[],
  { clusters, vectorOf }: NonNullable<Results["clustering"]>,
): Proposed[] {
  const explained = new Set(earlier.flatMap((each) => each.rows.map((row) => rowIdOf(row.case))));
  const isOpen = (each: GradedCase): boolean => !explained.has(rowIdOf(each.case));
  const waiting = new Set(clusters.map((cluster) => ({ cluster, ...neighbourhoodOf(cluster, rows, vectorOf) })));
  const taken: Proposed[] = [];
  for (;;) {
    const rest = rateOf(rows.filter(isOpen));
    const [best] = [...waiting]
      .filter(({ cluster }) => cluster.filter(isOpen).length > cluster.length / 2)
      .map((each) => ({ each, rate: rateOf(each.inside.filter(isOpen)) }))
      .map(({ each, rate }) => ({
        each,
        gain: contrastGain(rate, { failed: rest.failed - rate.failed, of: rest.of - rate.of }),
      }))
      .sort((a, b) => b.gain - a.gain);
    if (!best) return taken;
    const { rule, inside, cluster } = best.each;
    waiting.delete(best.each);
    taken.push({ rule, within: [], where: ruleWording(rule), rows: inside, cluster });
    for (const each of [...inside, ...cluster]) explained.add(rowIdOf(each.case));
  }
}

/** Asks each proposer in turn, about what those before it leave unexplained. */
export function candidatesOf({ graded, mistakes, survey, settled = [], clustering }: Results): Candidate[] {
  // A row and its rewordings count once. The row itself was asked first.
  const rows = [...new Map(graded.toReversed().map((each) => [rowIdOf(each.case), each])).values()].reverse();
  const withRows = <Found extends Region>(region: Found): Found & { rows: GradedCase[] } => {
    const isInside = matcherOf(region.rule, clustering?.nearness);
    return { ...region, rows: rows.filter((each) => isInside(each.case)) };
  };
  const proposed: Proposed[] = settled.map(({ rule, within, where }) => withRows({ rule, within, where }));
  const isNew = ({ rows: own }: Proposed): boolean => {
    const explained = new Set(proposed.flatMap((each) => each.rows));
    const failures = own.filter(isFailure);
    return failures.filter((each) => !explained.has(each)).length >= Math.max(1, failures.length / 2);
  };

  const habits = survey.slices.length > 0 ? habitsIn(rows).map(withRows) : [];
  proposed.push(...habits.filter(isNew).map((habit) => ({ ...habit, share: HABIT_SHARE })));
  for (const region of survey.regions?.(rows).map(withRows) ?? []) if (isNew(region)) proposed.push(region);

  const places = new Map(rows.map((each, place) => [each, place]));
  const observations = observationsOf(
    rows[0]?.badness === undefined ? "failure" : "score",
    rows.map((each) => ({ value: each.badness ?? Number(isFailure(each)), group: survey.groupOf(each.case) })),
  );
  const slices = slicesOver(
    rows.map((each) => each.case),
    survey,
  );
  const properties = propertiesIn(slices.map(({ condition }) => condition));
  const searched = searchWithLabels(observations, slices, {
    level: survey.level ?? LEAD_LEVEL,
    given: proposed.map((each) => Int32Array.from(each.rows, (row) => places.get(row)!)),
    errors: errorParts(rows.map((each) => mistakes.get(each)?.error)).map(
      (parts, row) => problemsOf(rows[row]!) ?? parts,
    ),
    scope: Uint8Array.from(rows, (each) => Number(canTest(properties, each.case, survey))),
  });
  // A near miss is reported as rejected where the results are the test. It is not worth new cases.
  for (const found of searched.filter(({ stands }) => stands || survey.level !== undefined)) {
    const { rule, share } = found;
    const own = Array.from(found.rows, (place) => rows[place]!);
    proposed.push({ rule, share, within: [], where: ruleWording(rule), alias: wordFor(found, slices), rows: own });
  }
  if (clustering) proposed.push(...fromClusters(rows, proposed, clustering));

  const inAny = new Set(proposed.flatMap((each) => each.rows));
  return proposed.map(({ rows: own, cluster = [], ...found }) => {
    const rowIds = new Set([...own, ...cluster].map((each) => rowIdOf(each.case)));
    const isComparable = matcherOf(found.within);
    return {
      ...found,
      members: graded.filter((each) => isFailure(each) && rowIds.has(rowIdOf(each.case))),
      inside: rateOf(own),
      outside: rateOf(rows.filter((each) => !inAny.has(each) && isComparable(each.case))),
    };
  });
}
