import type { Draft } from "../core/case.ts";
import type { Condition, Value } from "../core/rule.ts";

/** The kind of explanation that a feature gives. */
export type Tier = "behaviour" | "column" | "measure" | "label" | "template" | "topic" | "word";

/**
 * What can explain what. A rule is tested beside the rules of its own stage and of earlier ones. So a weak kind of task is
 * reported whatever the agent then does, and an episode's length never takes the credit for the loop that made it long.
 */
export const STAGES = { task: 0, firstTurn: 1, limit: 2, behaviour: 3, lastReply: 4, length: 5 } as const;

/** A named function of a case, or of what an agent did with it. It never sees the verdict. */
export interface Feature {
  /** Stored in rules, so it never changes. */
  id: string;
  /** A noun phrase. It heads a table of values, and a number's fits "Fails more as NAME rises". */
  name: string;
  tier: Tier;
  /** One of `STAGES`, for a behaviour. */
  stage?: number;
  /** A `set` gives a list of values, and meets `oneOf` when any of them does. */
  type: "number" | "category" | "set";
  /** `undefined` when the feature does not apply, which meets no condition. */
  read(testCase: Draft): Value | readonly string[] | undefined;
  /** The cases that meet the condition, in words for people. */
  wording(condition: Condition): string;
  /** Its numbers are moments, in milliseconds since 1970. */
  isTime?: boolean;
  /** One of its numbers as people read it, where the bare number would not do. */
  format?(value: number): string;
  /** What each of its conditions must carry, so that other files are read the same way. */
  stored?: Partial<Condition>;
  /** Its conditions that are worth testing on these cases, where `read` cannot list them. */
  cuts?(cases: readonly Draft[]): Cut[];
}

/** The cases that meet one condition. */
export interface Cut {
  condition: Condition;
  feature: Feature;
  /** Places in the list of cases, in rising order. */
  rows: Int32Array;
  /** For a threshold: the feature's value in each case. */
  measure?: Float64Array;
}

/** Such as `a, b or c`. */
export function listed(words: readonly string[], joint = "or"): string {
  return words.length < 2 ? (words[0] ?? "") : `${words.slice(0, -1).join(", ")} ${joint} ${words.at(-1)}`;
}

export function quoted(values: readonly Value[] = []): string[] {
  return values.map((value) => `"${value}"`);
}

/** Such as `3 or more lines`, for a count. */
export function amountOf({ min = 0, max }: Condition, noun: string): string {
  if (max === undefined) return min === 1 ? `${noun}s` : `${min} or more ${noun}s`;
  const plural = max === 1 ? noun : `${noun}s`;
  if (max === 0) return `no ${plural}`;
  if (min === max) return `${max} ${plural}`;
  return min === 0 ? `at most ${max} ${plural}` : `${min} to ${max} ${plural}`;
}

/** Such as `level ≥ 4` or `category = law`. */
export function comparison(name: string, { min, max, oneOf, noneOf }: Condition): string {
  if (oneOf) return `${name} = ${listed(oneOf.map(String))}`;
  if (noneOf) return `${name} other than ${listed(noneOf.map(String))}`;
  if (min === max) return `${name} = ${min}`;
  if (max === undefined) return `${name} ≥ ${min}`;
  return min === undefined ? `${name} ≤ ${max}` : `${name} ${min} to ${max}`;
}
