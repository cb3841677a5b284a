import { isDecided, isFailure } from "../../../core/graded-case.ts";
import { type Params, taskOf } from "../../../core/origin.ts";
import { pick, pickBest, type Random, randomStream, shuffled } from "../../../numeric/random.ts";
import {
  type Belief,
  beliefsAfter,
  type Expectations,
  failuresIn,
  type Observation,
  type Suspect,
  weighed,
} from "../../../sources/tasks/beliefs.ts";
import { FIRST_EXPECTATIONS, learnt } from "../../../sources/tasks/expectations.ts";
import type { TaskFamily } from "../../../sources/tasks/families/family.ts";
import { randomParams } from "../../../sources/tasks/families/space.ts";
import { hypothesesFor } from "../../../sources/tasks/hypotheses.ts";
import type { Plan, Trial } from "../../../trials/trial.ts";
import { ENOUGH_FAILURES, type Strategy } from "./strategy.ts";

/** How many settings are weighed at a time, both at random and beside the failures. */
const POINTS = 32;
/** Beliefs are updated after every result at first, and later each time the results have grown by this share. */
const REFRESH_GROWTH = 0.08;
/** What all families share is learnt again each time the run's results have grown by this share, and by this many. */
const LEARNING = { growth: 0.25, results: 30 };
const MAX_DISCARDS = 12;

interface Option {
  params: Params;
  key: string;
  worth: number;
  isFollowUp: boolean;
}

/** In bits. */
function entropy(chance: number): number {
  return -chance * Math.log2(chance) - (1 - chance) * Math.log2(1 - chance);
}

/**
 * The worth of a result at a setting that the `covering` suspects hold: the bits that it is expected to tell about which
 * rule is the weak spot, and the chance that it adds a failure to a weak spot that lacks enough.
 */
function worthUnder({ suspects, exists, seen }: Belief, expected: Expectations): (covering: Suspect[]) => number {
  const inside = ({ failed, of }: Suspect): number => expected.inside.expected(failed, of);
  const outside = ({ failed, of }: Suspect): number => expected.outside.expected(seen.failed - failed, seen.of - of);
  const withNoSpot = expected.outside.expected(seen.failed, seen.of);
  const averageOf = (quantity: (rate: number) => number): ((covering: Suspect[]) => number) => {
    const outsideAll = (1 - exists) * quantity(withNoSpot) + weighed(suspects, (each) => quantity(outside(each)));
    return (covering) => outsideAll + weighed(covering, (each) => quantity(inside(each)) - quantity(outside(each)));
  };
  const [chanceToFail, noise] = [averageOf((rate) => rate), averageOf(entropy)];
  return (covering) =>
    entropy(chanceToFail(covering)) -
    noise(covering) +
    weighed(covering, (each) => (each.failed < ENOUGH_FAILURES ? inside(each) : 0));
}

class FamilySearch {
  readonly observations: Observation[] = [];
  readonly asked = new Map<string, number>();
  lastFailure: string | undefined;
  pending = 0;
  undecided = 0;
  /** In a row. */
  discards = 0;
  best: Option | null | undefined;
  private expected = FIRST_EXPECTATIONS;
  private latest: { basis: number; beliefs: Belief[]; options?: Option[] } | undefined;

  constructor(
    readonly family: TaskFamily,
    private readonly seed: number,
  ) {}

  expect(expected: Expectations): void {
    this.expected = expected;
    this.latest = this.best = undefined;
  }

  /** The beliefs after the first `basis` results. They do not depend on when they were asked for, so a run can be replayed. */
  outlook(): NonNullable<FamilySearch["latest"]> {
    const { observations, family, expected } = this;
    let basis = 0;
    const grown = (count: number): number => count + Math.max(1, Math.floor(count * REFRESH_GROWTH));
    while (grown(basis) <= observations.length) basis = grown(basis);
    if (this.latest?.basis !== basis) {
      const beliefs = beliefsAfter(observations.slice(0, basis), hypothesesFor(family), expected, ENOUGH_FAILURES);
      this.latest = { basis, beliefs };
    }
    return this.latest;
  }

  /** `null` when the family has nothing new to give. */
  bestOption(): Option | null {
    if (this.best !== undefined) return this.best;
    const outlook = this.outlook();
    outlook.options ??= this.optionsAt(this.pointsAfter(outlook.basis), outlook.beliefs);

    // A family whose replies cannot be graded wastes calls, and one that is waiting for replies should hear them first.
    const graded = (this.observations.length + 1) / (this.observations.length + this.undecided + 1);
    const scale = (graded / (1 + this.pending)) ** 2;
    this.best = null;
    for (const option of this.discards < MAX_DISCARDS ? outlook.options : []) {
      const asked = this.asked.get(option.key) ?? 0;
      if (asked === Infinity) continue;
      // Failures at one setting say little about how far their weak spot reaches.
      const worth = (option.worth * scale) / Math.sqrt(1 + asked);
      if (!this.best || worth > this.best.worth) this.best = { ...option, worth };
    }
    return this.best;
  }

  /** A setting tells of a further weak spot only if it lies outside the earlier ones. */
  private optionsAt(points: readonly Params[], beliefs: readonly Belief[]): Option[] {
    const worths = new Float64Array(points.length);
    const unexplained = new Float64Array(points.length).fill(1);
    for (const belief of beliefs) {
      const worthOf = worthUnder(belief, this.expected);
      for (const [point, covering] of belief.hypotheses.index.covering(points, belief.suspects).entries()) {
        worths[point]! += unexplained[point]! * worthOf(covering);
        unexplained[point]! *= 1 - weighed(covering, () => 1);
      }
    }
    return points.map((params, point) => ({
      params,
      key: JSON.stringify(params),
      worth: worths[point]!,
      isFollowUp: unexplained[point]! < 0.5,
    }));
  }

  /** Settings to choose from: some at random, and some that differ from a failure in one parameter. */
  private pointsAfter(basis: number): Params[] {
    const random = randomStream(this.seed, "coverage", this.family.name, basis);
    const anywhere = Array.from({ length: POINTS }, () => randomParams(this.family, random));
    const failures = failuresIn(this.observations.slice(0, basis));
    if (failures.length === 0) return anywhere;
    const nearby = anywhere.map((params) => ({
      ...pick(random, failures).params,
      ...Object.fromEntries(shuffled(random, Object.entries(params)).slice(0, 1)),
    }));
    return [...anywhere, ...nearby];
  }
}

/**
 * Maximises U = Σ min(nₖ, m) over task families, and what is known of where each weak spot ends. It keeps a Bayesian belief
 * over rules for each family, and asks the setting that is worth the most. The priors are learnt from all families together.
 */
export class TaskCoverage implements Strategy {
  private readonly searches: Map<string, FamilySearch>;
  private results = 0;
  private learnAt = LEARNING.results;

  constructor(families: readonly TaskFamily[], seeds: readonly Trial[], seed: number) {
    this.searches = new Map(families.map((family) => [family.name, new FamilySearch(family, seed)]));
    for (const trial of seeds) {
      const plan: Plan = { move: "sample", task: taskOf(trial.case)! };
      this.started(plan);
      this.ended(plan, trial);
    }
  }

  next(random: Random): Plan | undefined {
    const open = [...this.searches.values()].filter((search) => search.bestOption());
    if (open.length === 0) return undefined;
    const search = pickBest(random, open, (each) => each.bestOption()!.worth);
    const { params, isFollowUp } = search.bestOption()!;
    const task = { family: search.family.name, params };
    return isFollowUp && search.lastFailure
      ? { move: "micro", parent: search.lastFailure, task }
      : { move: "macro", task };
  }

  started({ task }: Plan): void {
    const search = this.searches.get(task!.family)!;
    const key = JSON.stringify(task!.params);
    search.asked.set(key, (search.asked.get(key) ?? 0) + 1);
    search.pending++;
    search.best = undefined;
  }

  ended({ task }: Plan, trial: Trial | undefined): void {
    const search = this.searches.get(task!.family)!;
    search.pending--;
    search.best = undefined;
    search.discards = trial ? 0 : search.discards + 1;
    if (!trial) search.asked.set(JSON.stringify(task!.params), Infinity);
    else if (!isDecided(trial)) search.undecided++;
    else search.observations.push({ params: task!.params, failed: isFailure(trial) });
    if (trial && isFailure(trial)) search.lastFailure = trial.case.id;
    if (trial && isDecided(trial) && ++this.results >= this.learnAt) this.learn();
  }

  private learn(): void {
    this.learnAt = this.results + Math.max(LEARNING.results, this.results * LEARNING.growth);
    const searches = [...this.searches.values()];
    const expected = learnt(searches.map((search) => search.outlook().beliefs[0]!));
    for (const search of searches) search.expect(expected);
  }
}
