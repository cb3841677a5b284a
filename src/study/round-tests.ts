import type { WithinTasks } from "../core/mode.ts";
import type { Outcome } from "../core/outcome.ts";
import { badnessOf, type StudiedScore } from "../core/studied.ts";
import { designEffect } from "../numeric/design-effect.ts";
import { pairedTest } from "../numeric/paired-test.ts";
import { type Rows, rowsWhere } from "../numeric/rows.ts";
import { type Interval, normalScore, normalTail, Z_95 } from "../numeric/statistics.ts";
import { FALSE_DISCOVERY_RATE } from "./decide.ts";
import { lopsidedIn } from "./lopsided.ts";
import { type Observation, type Observations, observationsOf } from "./observations.ts";
import type { Arm } from "./rates.ts";
import { Cells, type Evidence } from "./risk-model.ts";
import { countsFor, type Entry, entriesOf, FEWEST_PAIRS, isFairControl, type Round } from "./round.ts";
import { withinTasks } from "./within-tasks.ts";

/** With fewer graded cases in an arm, or cases of fewer groups, "no difference shown" would mislead. */
const MIN_GRADED = 3;
const DIFFERENCES_NAMED = 4;

/** `undefined` for a case that has not been asked yet. */
export type OutcomeOf = (id: string) => Outcome | undefined;

/** Where a score is studied, the tests read it in place of the outcomes. */
export interface Scoring {
  studied: StudiedScore;
  scoreOf(id: string): number;
}

export interface RoundTest {
  fresh: Arm;
  controls: Arm;
  /** Too few of its cases were graded when this is false. */
  canTell: boolean;
  /** Its score against its controls, with no other rule in the model. */
  alone: number;
  /** For a paired test, whose interval is not that of two separate rates. */
  difference?: Interval;
  withinTasks?(): WithinTasks | undefined;
  /** Beside the other modes that `isRival` accepts. */
  evidence(isRival?: (mode: string) => boolean): Evidence & { alsoDiffers: string[] };
}

/** Each changed row is set against itself unchanged. A pair of changes must also fail more than either part does. */
function pairedTestOf(changed: readonly Entry[], outcomeOf: OutcomeOf): RoundTest {
  const fails = (id: string): boolean => outcomeOf(id) === "failed";
  const graded = changed.filter(({ id, twin, parts = [] }) =>
    [id, twin!, ...parts].every((each) => fails(each) || outcomeOf(each) === "passed"),
  );
  const against = (before: (entry: Entry) => string[]) =>
    pairedTest(graded.map((each) => ({ before: before(each).some(fails), after: fails(each.id), group: each.group })));
  const { pairs: of, bothFailed, broke, mended, pWorse, interval } = against(({ twin }) => [twin!]);
  const pValue = Math.max(pWorse, against(({ twin, parts = [twin!] }) => parts).pWorse);
  const z = Math.max(0, normalScore(pValue));
  return {
    fresh: { failed: bothFailed + broke, of, effect: 1 },
    controls: { failed: bothFailed + mended, of, effect: 1 },
    canTell: new Set(graded.map(({ id, group = id }) => group)).size >= FEWEST_PAIRS,
    alone: z,
    difference: interval,
    evidence: () => ({ z, size: interval[0] > 0 ? Infinity : 0, alsoDiffers: [] }),
  };
}

/** A round's graded cases as observations, on which each of its modes is tested. */
export class RoundTests {
  private readonly entries: Entry[];
  private readonly changed: Entry[];
  private readonly failures: Observations;
  private readonly observations: Observations;
  private readonly modes: string[];
  private readonly rules: Rows[];
  private unscoped?: Cells;

  constructor(
    private readonly round: Round,
    private readonly outcomeOf: OutcomeOf,
    private readonly scoring?: Scoring,
  ) {
    this.entries = entriesOf([round]).filter(({ id }) => ["passed", "failed"].includes(outcomeOf(id)!));
    this.changed = entriesOf([round]).filter(({ twin }) => twin !== undefined);
    const observed = (valueOfCase: (id: string) => number): Observation[] =>
      this.entries.map(({ id, group = id }) => ({ value: valueOfCase(id), group }));
    this.failures = observationsOf(
      "failure",
      observed((id) => Number(outcomeOf(id) === "failed")),
    );
    this.observations = scoring
      ? observationsOf(
          "score",
          observed((id) => badnessOf(scoring.scoreOf(id), scoring.studied)),
        )
      : this.failures;
    const held = new Map(round.tests.map(({ mode }): [string, number[]] => [mode, []]));
    for (const [row, { inside }] of this.entries.entries())
      for (const mode of inside) (held.get(mode) ?? held.set(mode, []).get(mode)!).push(row);
    this.modes = [...held.keys()];
    this.rules = Array.from(held.values(), (rows) => Int32Array.from(rows));
  }

  of(mode: string): RoundTest {
    const { entries, modes, observations, round } = this;
    const changed = this.changed.filter(({ inside }) => inside.includes(mode));
    if (changed.length > 0) return pairedTestOf(changed, this.outcomeOf);

    const rows = this.rules[modes.indexOf(mode)]!;
    const counts = (entry: Entry): boolean => countsFor(mode, entry);
    const own = rows.filter((row) => counts(entries[row]!));
    const arms = this.scopeOf((entry) => counts(entry) && isFairControl(entry));
    for (const row of own) arms[row] = 0;
    const [fresh, controls] = [this.armOf(own), this.armOf(rowsWhere(arms.length, (row) => arms[row] === 1))];
    for (const row of own) arms[row] = 1;
    const alone = new Cells(observations, [], arms).model().evidenceFor(rows).z;
    const standsOut = alone > Z_95;

    // The gap must also stand without the pairs that have another systematic difference, so that none of those can confirm it.
    const lopsided = lopsidedIn(Array.from(own, (row) => entries[row]!));
    const certain = lopsided.filter(({ isCertain }) => isCertain);
    const plain = this.cellsOf(counts);
    const guards = lopsided.map((one) =>
      this.cellsOf((entry) => counts(entry) && ![one, ...certain].some(({ isIn }) => isIn(entry))),
    );
    return {
      fresh,
      controls,
      canTell: Math.min(fresh.groups, controls.groups) >= MIN_GRADED,
      alone,
      withinTasks: () => withinTasks(this.failures, own),
      evidence(isRival = () => true) {
        const evidenceIn = (cells: Cells): Evidence =>
          cells.model((other) => modes[other] !== mode && isRival(modes[other]!)).evidenceFor(rows);
        const { z: plainZ, size } = evidenceIn(plain);
        const guarded = guards.map((cells) => evidenceIn(cells).z);
        const isHeldBack = (at: number): boolean =>
          guarded[at]! < plainZ && normalTail(guarded[at]!) > FALSE_DISCOVERY_RATE;
        const named = certain.length > 0 ? certain : lopsided.filter((_, at) => isHeldBack(at));
        // A difference that may be chance first brings more pairs. At the end, it is enough that the gap stands without it.
        const binding = guarded.filter((_, at) => !round.isOver || certain.length > 0 || isHeldBack(at));
        return {
          z: Math.min(plainZ, ...binding, standsOut ? Infinity : alone),
          size: standsOut ? size : 0,
          alsoDiffers: named.slice(0, DIFFERENCES_NAMED).map(({ wording }) => wording),
        };
      },
    };
  }

  private scopeOf(counts: (entry: Entry) => boolean): Uint8Array {
    return new Uint8Array(this.entries.length).map((_, row) => Number(counts(this.entries[row]!)));
  }

  private cellsOf(counts: (entry: Entry) => boolean): Cells {
    if (!this.entries.every(counts)) return new Cells(this.observations, this.rules, this.scopeOf(counts));
    this.unscoped ??= new Cells(this.observations, this.rules);
    return this.unscoped;
  }

  private armOf(rows: Rows): Arm & { groups: number } {
    const { values, groups } = this.failures;
    const scored = this.scoring && {
      scores: Array.from(rows, (row) => this.scoring!.scoreOf(this.entries[row]!.id)),
      groups: Array.from(rows, (row) => groups?.[row] ?? row),
    };
    const failed = rows.reduce((sum, row) => sum + values[row]!, 0);
    if (!groups) return { failed, of: rows.length, effect: 1, groups: rows.length, scored };
    const own = rows.map((row) => groups[row]!);
    const count = own.toSorted().reduce((sum, group, at, all) => sum + Number(group !== all[at - 1]), 0);
    const residuals = new Float64Array(rows.length).map((_, at) => values[rows[at]!]! - failed / rows.length);
    // Values that are all alike say nothing of how far a group goes together.
    const effect = failed > 0 && failed < rows.length ? designEffect(residuals, own) : rows.length / count || 1;
    return { failed, of: rows.length, effect, groups: count, scored };
  }
}
