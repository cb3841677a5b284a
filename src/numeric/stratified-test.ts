import { logChoose } from "./significance.ts";
import { normalScore, normalTail } from "./statistics.ts";

export interface Outcome {
  failed: boolean;
  isInside: boolean;
  /** Only outcomes of one stratum are set against each other. */
  stratum: string;
  /** Outcomes of one group may go together. */
  group: string;
}

/** Past this variance the normal curve is as good as the exact sum, which grows with the square of the size. */
const EXACT_VARIANCE = 150;
/** Groups are presumed to fail as one, with the weight of this much evidence. */
const PRESUMED = 0.75;

function groupedBy(outcomes: readonly Outcome[], keyOf: (outcome: Outcome) => string): Outcome[][] {
  const groups = new Map<string, Outcome[]>();
  for (const each of outcomes) (groups.get(keyOf(each)) ?? groups.set(keyOf(each), []).get(keyOf(each))!).push(each);
  return [...groups.values()];
}

const countOf = (outcomes: readonly Outcome[], test: (outcome: Outcome) => boolean): number =>
  outcomes.reduce((sum, each) => sum + Number(test(each)), 0);

/** The chance of `observed` failures inside, or more, given each stratum's size, its failures and how many are inside. */
function tailOf(strata: readonly Outcome[][], observed: number): number {
  const margins = strata.map((all) => ({
    size: all.length,
    inside: countOf(all, ({ isInside }) => isInside),
    failed: countOf(all, ({ failed }) => failed),
  }));
  let [mean, variance] = [0, 0];
  for (const { size, inside, failed } of margins) {
    mean += (inside * failed) / size;
    variance += (inside * failed * (size - inside) * (size - failed)) / (size * size * (size - 1));
  }
  if (variance > EXACT_VARIANCE) return normalTail((observed - 0.5 - mean) / Math.sqrt(variance));

  let chances = [1];
  let fewest = 0;
  for (const { size, inside, failed } of margins) {
    const least = Math.max(0, inside + failed - size);
    const sums = Array<number>(chances.length + Math.min(inside, failed) - least).fill(0);
    for (let count = least; count <= Math.min(inside, failed); count++) {
      const chance = Math.exp(
        logChoose(inside, count) + logChoose(size - inside, failed - count) - logChoose(size, failed),
      );
      if (chance > 0) for (const [at, each] of chances.entries()) sums[at + count - least]! += each * chance;
    }
    chances = sums;
    fewest += least;
  }
  return Math.min(
    1,
    chances.reduce((sum, chance, at) => sum + (at + fewest >= observed ? chance : 0), 0),
  );
}

/** How alike two outcomes of one group are, from 0 to 1, beyond what their stratum and side explain. */
export function likenessInGroups(outcomes: readonly Outcome[]): number {
  const residuals = new Map<Outcome, number>();
  for (const cell of groupedBy(outcomes, ({ stratum, isInside }) => `${isInside}${stratum}`)) {
    const rate = countOf(cell, ({ failed }) => failed) / cell.length;
    for (const each of cell) residuals.set(each, Number(each.failed) - rate);
  }
  let [together, apart] = [PRESUMED, PRESUMED];
  for (const group of groupedBy(outcomes, (each) => each.group)) {
    const own = group.map((each) => residuals.get(each)!);
    const squares = own.reduce((sum, each) => sum + each * each, 0);
    together += (own.reduce((sum, each) => sum + each, 0) ** 2 - squares) / 2;
    apart += (squares * (own.length - 1)) / 2;
  }
  return Math.min(1, Math.max(0, together / apart));
}

/** How many times the variance of the test's count is what it would be without groups. */
function designEffect(strata: readonly Outcome[][]): number {
  const pulls = new Map<string, number>();
  let alone = 0;
  for (const all of strata) {
    const share = countOf(all, ({ isInside }) => isInside) / all.length;
    for (const { group, isInside } of all) {
      pulls.set(group, (pulls.get(group) ?? 0) + Number(isInside) - share);
      alone += (Number(isInside) - share) ** 2;
    }
  }
  const asOne = [...pulls.values()].reduce((sum, pull) => sum + pull * pull, 0) / alone;
  if (!(asOne > 1 + 1e-9)) return 1;
  // A few bad groups inside must not hide behind many ordinary ones outside.
  const all = strata.flat();
  return 1 + (asOne - 1) * Math.max(likenessInGroups(all), likenessInGroups(all.filter(({ isInside }) => isInside)));
}

/**
 * The one-sided p-value for "inside fails more often", by the exact Cochran-Mantel-Haenszel test. With one stratum it is
 * Fisher's. Groups widen it by their design effect, after Rao and Scott.
 */
export function stratifiedPValue(outcomes: readonly Outcome[]): number {
  const strata = groupedBy(outcomes, ({ stratum }) => stratum).filter(
    (all) => all.some(({ isInside }) => isInside) && all.some(({ isInside }) => !isInside),
  );
  const observed = countOf(strata.flat(), ({ failed, isInside }) => failed && isInside);
  const hasGroups = new Set(outcomes.map(({ group }) => group)).size < outcomes.length;
  const effect = hasGroups ? designEffect(strata) : 1;
  if (effect === 1) return tailOf(strata, observed);
  // The count moves a group at a time, so its continuity correction grows too.
  return normalTail(normalScore(tailOf(strata, Math.round(observed - (effect - 1) / 2))) / Math.sqrt(effect));
}
