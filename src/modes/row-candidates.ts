import type { Case } from "../cases/case.ts";
import { type GradedCase, isFailure } from "../grading/graded-case.ts";
import { contrastGain, type Rate } from "../numeric/significance.ts";
import { median } from "../numeric/statistics.ts";
import { centroid, squaredDistance } from "../numeric/vectors.ts";
import { rewordingOf } from "../sources/rows/rewording.ts";
import { type Candidate, rateOf } from "./candidate.ts";
import type { ModeRule } from "./mode.ts";
import { isVague, traitsOf } from "./traits.ts";

/** A trait is a candidate when it gains this much log-likelihood. The best of a thousand unrelated traits seldom does. */
const MIN_TRAIT_GAIN = 6;
const MIN_TRAIT_FAILURES = 4;
const MAX_TRAITS = 20;
/** A neighbourhood is fitted to the results, so its gain flatters it beside a trait's. */
const NEIGHBOURHOOD_DISCOUNT = 0.85;
const VAGUE_DISCOUNT = 0.6;

/** The embedding of a case's question alone. */
export type VectorOf = (testCase: Case) => Float32Array;

interface Proposal {
  rule: ModeRule;
  /** The distinct rows that meet the rule. */
  rows: GradedCase[];
  /** The cluster that it came from. */
  cluster?: GradedCase[];
}

const rowIdOf = ({ case: testCase }: GradedCase): string => rewordingOf(testCase)?.row ?? testCase.id;

/** A test of membership that does not look at results. */
export function rowMatcher(rule: ModeRule, vectorOf: VectorOf, caseOf: (id: string) => Case): (row: Case) => boolean {
  if (rule.kind === "trait") return (row) => traitsOf(row).includes(rule.trait);
  if (rule.kind === "task") return () => false;
  const centre = centroid(rule.around.map((id) => vectorOf(caseOf(id))));
  return (row) => squaredDistance(vectorOf(row), centre) <= rule.reach;
}

function discountOf(rule: ModeRule): number {
  if (rule.kind !== "trait") return NEIGHBOURHOOD_DISCOUNT;
  return isVague(rule.trait) ? VAGUE_DISCOUNT : 1;
}

function less(all: Rate, part: Rate): Rate {
  return { failed: all.failed - part.failed, of: all.of - part.of };
}

/**
 * The ball around a cluster that best sets failing rows apart. It reaches at most part of the way to a typical other
 * row, so that it cannot swallow another topic that happens to fail too.
 */
function neighbourhoodOf(cluster: GradedCase[], rows: readonly GradedCase[], vectorOf: VectorOf): Proposal {
  const rowIds = new Set(cluster.map(rowIdOf));
  const own = rows.filter((row) => rowIds.has(rowIdOf(row)));
  const centre = centroid(own.map((row) => vectorOf(row.case)));
  // A member pulls the centre towards itself. Undoing that puts it on the scale of a row that is new.
  const leftOut = own.length > 1 ? (own.length / (own.length - 1)) ** 2 : 1;
  const ranked = rows
    .map((row) => ({ row, isOwn: rowIds.has(rowIdOf(row)), distance: squaredDistance(vectorOf(row.case), centre) }))
    .map((each) => ({ ...each, distance: each.distance * (each.isOwn ? leftOut : 1) }))
    .sort((a, b) => a.distance - b.distance);
  const [near, far] = [true, false].map((side) =>
    median(ranked.filter(({ isOwn }) => isOwn === side).map(({ distance }) => distance)),
  );
  const limit = Math.max(near!, near! + 0.6 * (far! - near!));

  const all = rateOf(rows);
  const inside = { failed: 0, of: 0 };
  let best = { gain: -1, size: 0 };
  for (const { row, distance } of ranked.filter((each) => each.distance <= limit)) {
    inside.of++;
    inside.failed += Number(isFailure(row));
    const gain = contrastGain(inside, less(all, inside));
    if (distance >= near! && gain >= best.gain) best = { gain, size: inside.of };
  }
  const reach = (ranked[best.size - 1]!.distance + Math.min(limit, ranked[best.size]?.distance ?? limit)) / 2;
  const rule: ModeRule = { kind: "neighbourhood", around: own.map((row) => row.case.id), reach };
  return { rule, rows: ranked.slice(0, best.size).map(({ row }) => row), cluster };
}

function traitProposals(rows: readonly GradedCase[]): Proposal[] {
  const byTrait = new Map<string, GradedCase[]>();
  for (const row of rows) {
    for (const trait of traitsOf(row.case)) (byTrait.get(trait) ?? byTrait.set(trait, []).get(trait)!).push(row);
  }
  const all = rateOf(rows);
  return [...byTrait]
    .filter(
      ([, having]) =>
        contrastGain(rateOf(having), less(all, rateOf(having))) > 0 && rateOf(having).failed >= MIN_TRAIT_FAILURES,
    )
    .map(([trait, having]) => ({ rule: { kind: "trait", trait }, rows: having }));
}

/**
 * Turns the finest clusters, and with `useTraits` readable traits too, into candidates. The one that explains the most is
 * taken first, and a cluster whose failures are mostly explained already is merged into what explains them.
 */
export function rowCandidates(
  graded: readonly GradedCase[],
  clusters: GradedCase[][],
  { vectorOf, useTraits }: { vectorOf: VectorOf; useTraits: boolean },
): Candidate[] {
  // A row and its rewordings count once. The row itself was asked first.
  const rows = [...new Map([...graded].reverse().map((each) => [rowIdOf(each), each])).values()].reverse();
  let proposals = [
    ...(useTraits ? traitProposals(rows) : []),
    ...clusters.map((each) => neighbourhoodOf(each, rows, vectorOf)),
  ];
  const unexplained = new Set(rows);
  const unclaimed = new Set(graded.filter(isFailure));
  const candidates: Omit<Candidate, "outside">[] = [];

  for (;;) {
    const rest = rateOf([...unexplained]);
    const scored = proposals.flatMap((proposal) => {
      const inside = rateOf(proposal.rows.filter((row) => unexplained.has(row)));
      const gain = contrastGain(inside, less(rest, inside));
      const { cluster } = proposal;
      const isNew = cluster
        ? cluster.filter((each) => unclaimed.has(each)).length > cluster.length / 2
        : inside.failed >= Math.max(MIN_TRAIT_FAILURES, rateOf(proposal.rows).failed / 2) &&
          candidates.length < MAX_TRAITS;
      return isNew ? [{ proposal, inside, gain: gain * discountOf(proposal.rule) }] : [];
    });
    const eligible = scored.filter(({ proposal, gain }) => proposal.cluster || gain >= MIN_TRAIT_GAIN);
    if (eligible.length === 0) break;
    const { proposal, inside } = eligible.reduce((best, each) => (each.gain > best.gain ? each : best));
    const { rule, cluster = [] } = proposal;
    const rowIds = new Set(proposal.rows.map(rowIdOf));
    const members = [...unclaimed].filter((each) => rowIds.has(rowIdOf(each)) || cluster.includes(each));
    candidates.push({ rule, label: rule.kind === "trait" ? rule.trait : undefined, members, inside });
    for (const member of members) unclaimed.delete(member);
    for (const row of proposal.rows) unexplained.delete(row);
    proposals = scored.map((each) => each.proposal).filter((each) => each !== proposal);
  }
  return candidates
    .filter(({ members }) => members.length > 1)
    .map((each) => ({ ...each, outside: rateOf([...unexplained]) }));
}
