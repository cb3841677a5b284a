import type { Rate } from "../../../numeric/significance.ts";
import { normalScore, normalTail, Z_95 } from "../../../numeric/statistics.ts";
import { armsOf, type Hints, MIN_ARM_SIZE, type Round } from "../../../study/round.ts";
import { type OutcomeOf, RoundTests } from "../../../study/round-tests.ts";
import { DECISIVE } from "../../../study/verdicts.ts";

/** The sizes of a test's fresh arm. It grows by half with each wave. */
const ARM = {
  first: 8,
  /** Spare budget enlarges a decisive test to this, for intervals that a reader can use. */
  ample: 20,
  /** A test that shows nothing at this size is given up. Fewer pairs often differ in some other way by chance. */
  telling: 30,
  /** Enough for a mode that fails 40% of its cases against 27%. */
  largest: 200,
};
const MOST_WAVES = 8;
const POWER = 0.8;
/** The search flatters a candidate, so each rate is pulled towards a lower one, as if by this many results. */
const DOUBT = 3;

interface Waiting {
  id: string;
  /** Candidates with the same pool share their controls. */
  pool: string;
}

export interface Order {
  mode: string;
  fresh: number;
}

/** The arm that would show the gap between two rates, each of which is pooled from several counts. */
function sizeNeeded(inside: readonly Rate[], outside: readonly Rate[], usualRate: number): number {
  const pooled = (counts: readonly Rate[], towards: number): number =>
    counts.reduce((sum, { failed }) => sum + failed, DOUBT * towards) / counts.reduce((sum, { of }) => sum + of, DOUBT);
  const low = pooled(outside, usualRate);
  const high = pooled(inside, low);
  const variance = high * (1 - high) + low * (1 - low);
  return high > low ? variance * ((Z_95 + normalScore(1 - POWER)) / (high - low)) ** 2 : Number.MAX_VALUE;
}

/** How many controls each fresh case should have. Controls that serve k tests are best √k times as many. */
export function controlsPerCase(sharing: number): number {
  return Math.sqrt(sharing);
}

interface WaveState {
  round: Round;
  candidates: readonly Waiting[];
  hints: Hints;
  /** The failure rate of cases drawn blindly. */
  usualRate: number;
  outcomeOf: OutcomeOf;
  /** Calls that confirmation may still make. */
  left: number;
}

/**
 * The fresh cases that each candidate gets next. A few decisive tests beat many hopeless ones. So the candidate that needs
 * the fewest cases comes first, and all that it is likely to need is kept from those after it. None ends the round.
 */
export function nextWave({ round, candidates, hints, usualRate, outcomeOf, left }: WaveState): Order[] {
  if (round.waves.length >= MOST_WAVES) return [];
  const tests = new RoundTests(round, outcomeOf);
  const states = candidates
    .filter(({ id }) => !round.tests.some(({ mode, isDry }) => mode === id && isDry))
    .map(({ id, pool }) => {
      const test = round.tests.some(({ mode }) => mode === id) ? tests.of(id) : undefined;
      const { inside, outside } = hints[id]!;
      const sharing = candidates.filter((each) => each.pool === pool).length;
      return {
        id,
        size: armsOf(id, [round]).fresh.length,
        z: test?.canTell ? Math.min(test.evidence().z, test.alone) : 0,
        price: 1 + controlsPerCase(sharing) / sharing,
        needed: test
          ? sizeNeeded([inside, test.fresh], [outside, test.controls], usualRate)
          : sizeNeeded([inside], [outside], usualRate),
      };
    })
    .sort((a, b) => a.needed - b.needed);

  const orders: Order[] = [];
  let free = left;
  function order({ id, size, price, needed }: (typeof states)[number], wanted: number): void {
    const fresh = Math.floor(Math.min(wanted - size, free / price));
    if (fresh < 1 || size + fresh < MIN_ARM_SIZE) return;
    orders.push({ mode: id, fresh });
    free -= price * Math.max(fresh, Math.min(needed, ARM.largest) - size);
  }
  const decisive = states.filter(({ z }) => normalTail(z) <= DECISIVE);
  for (const each of states) {
    const isHopeless = each.z === 0 && each.size >= ARM.telling;
    if (!decisive.includes(each) && !isHopeless)
      order(each, Math.min(ARM.largest, Math.max(ARM.first, 1.5 * each.size)));
  }
  if (orders.length === 0 || round.waves.length === MOST_WAVES - 1) for (const each of decisive) order(each, ARM.ample);
  return orders;
}
