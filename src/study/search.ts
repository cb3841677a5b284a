import { STAGES } from "../features/feature.ts";
import { stageOf } from "../features/rule.ts";
import type { Slice } from "../features/slices.ts";
import { intersection, type Rows, rowsWhere } from "../numeric/rows.ts";
import { tally } from "../numeric/statistics.ts";
import { decide, FALSE_DISCOVERY_RATE, meritNeeded } from "./decide.ts";
import type { Observations } from "./observations.ts";
import { type Candidate, Proposer } from "./proposals.ts";
import { Cells } from "./risk-model.ts";

/** More observations than this would only slow the search. */
export const MOST_SEARCHED = 20_000;
const MOST_RULES = 40;
/** An agent's last words and its length only follow from what went wrong. More rules on them add names, and predict no better. */
const MOST_AFTERWARDS = 3;
/**
 * The level for a rule that is only a lead, which new cases will test. Every search first goes this far, since weak spots
 * hide each other while they are all in the background.
 */
export const LEAD_LEVEL = 0.5;
/** So many errors are each searched apart, for so many rules. */
const BY_ERROR = { errors: 12, rules: 3 };
export const FEWEST_FAILURES = 5;

export interface Searching {
  /** The false discovery rate. */
  level?: number;
  /** The rows of rules that stand already. */
  given?: readonly Rows[];
  /** For each observation, the ways in which it failed. */
  errors?: readonly (readonly string[])[];
  /** 0 for each observation that must play no part. */
  scope?: Uint8Array;
}

export interface Searched extends Candidate {
  /** It stands beside the others at the level. The rest are near misses. */
  stands: boolean;
  adjustedPValue: number;
}

/** It names a kind of case. A word or a length may only mark such kinds, so it is taken only when none of those adds anything. */
function isPlain({ feature: { tier, type } }: Slice): boolean {
  return type === "category" || ["column", "label", "template"].includes(tier);
}

/** Adds the rule with the least p-value for its share, given the rules so far, and then drops those that do not stand. */
export function search(observations: Observations, slices: readonly Slice[], searching: Searching = {}): Searched[] {
  const { level = FALSE_DISCOVERY_RATE, given = [], errors = [], scope } = searching;
  const stageOfSlice = ({ feature }: Slice): number => feature.stage ?? STAGES.task;
  const proposerOf = (admits: (slice: Slice) => boolean): Proposer =>
    new Proposer(slices.filter(admits), observations.values.length);
  const plain = proposerOf((slice) => stageOfSlice(slice) === STAGES.task && isPlain(slice));
  const proposers = new Map(
    [...new Set([STAGES.task, ...slices.map(stageOfSlice)])].sort().map((stage) => {
      // A behaviour may matter in only one kind of task, so its rules can name that too.
      const usable: number[] = stage === STAGES.behaviour ? [stage, STAGES.task] : [stage];
      return [stage, proposerOf((slice) => usable.includes(stageOfSlice(slice)))];
    }),
  );
  const chosen: (Candidate & { stage: number })[] = [];
  const rowsUpTo = (stage: number): Rows[] => [
    ...given,
    ...chosen.flatMap((each) => (each.stage <= stage ? [each.rows] : [])),
  ];

  function addRules(stage: number, isPlainFirst: boolean): void {
    const ofStage = (): Candidate[] => chosen.filter((each) => each.stage === stage);
    const room = (stage < STAGES.lastReply ? MOST_RULES : MOST_AFTERWARDS) - ofStage().length;
    for (let added = 0; added < room; added++) {
      const bestOf = (proposer: Proposer, broad?: Slice[]): Candidate | undefined =>
        proposer.best(observations, rowsUpTo(stage), meritNeeded(LEAD_LEVEL, chosen.length + 1), scope, broad);
      const singles = ofStage().flatMap(({ parts }) => (parts.length === 1 ? parts : []));
      const best = (isPlainFirst && stage === STAGES.task && bestOf(plain)) || bestOf(proposers.get(stage)!, singles);
      if (!best) return;
      chosen.push({ ...best, stage: stageOf(best.rule) });
    }
  }

  /** Each rule must hold its part of the error. One that holds little names no bug of its own, and would hide better rules. */
  function addRulesOfError(error: string): void {
    const values = Float64Array.from(errors, (ways) => Number(ways.includes(error)));
    const withoutOthers = Uint8Array.from(values, (value, row) =>
      Number(scope?.[row] !== 0 && value === observations.values[row]),
    );
    const own = rowsWhere(values.length, (row) => values[row] === 1 && withoutOthers[row] === 1);
    const [ofError, proposer] = [{ ...observations, values }, proposers.get(STAGES.task)!];
    for (let added = 0; added < BY_ERROR.rules; added++) {
      const best = proposer.best(ofError, rowsUpTo(STAGES.task), meritNeeded(level, chosen.length + 1), withoutOthers);
      if (!best || intersection(best.rows, own).length < own.length / BY_ERROR.rules) return;
      chosen.push({ ...best, stage: STAGES.task });
    }
  }

  function dropWeak(): Searched[] {
    const cells = new Cells(observations, [...chosen.map(({ rows }) => rows), ...given], scope);
    const all = chosen.splice(0);
    const decisions = decide(
      all.map(({ share }) => share),
      level,
      (rule, standing) => {
        const isRival = (other: number): boolean => standing.has(other) && all[other]!.stage <= all[rule]!.stage;
        return cells
          .model((other) => other !== rule && (other >= all.length || isRival(other)))
          .evidenceFor(all[rule]!.rows);
      },
    );
    chosen.push(...all.filter((_, place) => decisions[place]!.isConfirmed));
    return all.map((each, place) => {
      const { isConfirmed, adjustedPValue } = decisions[place]!;
      return { ...each, stands: isConfirmed, adjustedPValue: (adjustedPValue * FALSE_DISCOVERY_RATE) / level };
    });
  }

  /** Leads are dropped after each stage, so that a mere lead cannot hide a rule of the next. */
  function sweep(isPlainFirst: boolean): Searched[] {
    let searched: Searched[] = [];
    for (const stage of proposers.keys()) {
      addRules(stage, isPlainFirst);
      searched = dropWeak();
    }
    return searched;
  }

  // A broad rule would hide that it holds several bugs, so the rules of single errors go first. They get no easier test.
  const failures = errors.filter((own) => own.length > 0).length;
  const common = tally(errors.flat()).filter(([, count]) => count >= FEWEST_FAILURES && count < failures);
  for (const [error] of common.slice(0, BY_ERROR.errors)) addRulesOfError(error);
  const first = sweep(true);
  // A rule that fell may have stood in the way of a better one, plain or not.
  return chosen.length === first.length ? first : sweep(false);
}
