import type { Case } from "../core/case.ts";
import type { FoundModes, Leanings } from "../core/mode.ts";
import type { Rate } from "../numeric/significance.ts";

/** With fewer cases in an arm, even a perfect split could hardly be confirmed. */
export const MIN_ARM_SIZE = 5;
/** With fewer rows, even a change that broke every one could hardly be shown to. */
export const FEWEST_PAIRS = 6;

/** A case that played no part in writing the rules down, and its part in their tests. */
export interface Entry {
  id: string;
  /** Absent when its result exists already. */
  case?: Case;
  /** The modes whose rules it meets. */
  inside: string[];
  /** The modes in whose tests it counts, when not in all. */
  countsIn?: string[];
  /** What it was drawn as, when it was drawn for one mode. */
  drawn?: { mode: string; arm: "fresh" | "control" };
  /** It was drawn with no regard to any rule, and may have turned out to meet one. */
  isBlind?: boolean;
  /** A search asked it because rows like it had failed. */
  isAimed?: boolean;
  /** How its pair differs besides the trait, when a model wrote it. */
  leanings?: Leanings;
  /** For a changed row: the id of the row unchanged. For a pair of changes, also those of the row with each alone. */
  twin?: string;
  parts?: string[];
  /** Absent when it shares nothing with other cases. */
  group?: string;
}

export interface Test {
  mode: string;
  /** Where the controls come from, in words. */
  controlsFrom: string;
  /** For a rule that was listed among many: its share of the error rate. Other tests share it evenly. */
  share?: number;
  /** Its source has no more cases for it. */
  isDry?: boolean;
}

/** One family of tests, which share their cases and one false discovery rate. Cases are drawn in waves. */
export interface Round {
  tests: Test[];
  /** The false discovery rate that they share, where no later round can follow. */
  level?: number;
  waves: Entry[][];
  /** No wave will follow. */
  isOver: boolean;
}

/** What the search saw of a candidate. */
export type Hints = Record<string, { inside: Rate; outside: Rate; share?: number }>;

/** The candidates, and all confirmation so far. It is stored again before each wave is asked, and the last one stands. */
export interface ConfirmPlan extends FoundModes {
  type: "confirm-plan";
  /** The seed and search trials behind it. A search that has gone on since needs a new round. */
  basis: number;
  /** The confirmation budget behind it. A larger one also allows a new round. */
  budget?: number;
  hints: Hints;
  rounds: Round[];
}

export function entriesOf(rounds: readonly Round[]): Entry[] {
  return ([] as Entry[]).concat(...rounds.flatMap(({ waves }) => waves));
}

/** The cases that these rounds had to ask. */
export function drawnIn(rounds: readonly Round[]): Entry[] {
  return entriesOf(rounds).filter((entry) => entry.case);
}

export function countsFor(mode: string, { countsIn }: Entry): boolean {
  return countsIn?.includes(mode) ?? true;
}

interface Arms {
  fresh: Entry[];
  controls: Entry[];
}

/** A mode's fresh cases and its controls. */
export function armsOf(mode: string, rounds: readonly Round[]): Arms {
  const own = entriesOf(rounds.filter(({ tests }) => tests.some((test) => test.mode === mode)));
  const counted = own.filter((entry) => countsFor(mode, entry));
  return {
    fresh: counted.filter(({ inside }) => inside.includes(mode)),
    controls: counted.filter((entry) => !entry.inside.includes(mode) && isFairControl(entry)),
  };
}

/** Cases that were sought out to show another mode would make unfair controls. */
export function isFairControl({ drawn, isBlind, isAimed }: Entry): boolean {
  return !isAimed && (isBlind === true || drawn?.arm !== "fresh");
}
