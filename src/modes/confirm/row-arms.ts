import type { Case } from "../../cases/case.ts";
import { randomStream, shuffled } from "../../numeric/random.ts";
import { squaredDistance } from "../../numeric/vectors.ts";
import type { Mode } from "../mode.ts";
import { rowMatcher, type VectorOf } from "../row-candidates.ts";
import type { MakeArms } from "./arms.ts";
import { MIN_ARM_SIZE } from "./sample-sizes.ts";

/** A smaller dataset could confirm nothing, so all of it is searched. */
const MIN_ROWS_TO_SPLIT = 24;

/** Sets a third of the rows aside, before any is asked. */
export function splitRows(rows: readonly Case[], seed: number): { searched: Case[]; setAside: Case[] } {
  const order = shuffled(randomStream(seed, "set aside"), rows);
  const count = rows.length < MIN_ROWS_TO_SPLIT ? 0 : Math.floor(rows.length / 3);
  return { searched: order.slice(count), setAside: order.slice(0, count) };
}

/** Assigns the rows set aside by each mode's rule. */
export function rowArms(
  modes: readonly Mode[],
  rows: readonly Case[],
  vectorOf: VectorOf,
  caseOf: (id: string) => Case,
): MakeArms {
  const matching = new Map(modes.map(({ id, rule }) => [id, new Set(rows.filter(rowMatcher(rule, vectorOf, caseOf)))]));
  const inNoMode = rows.filter((row) => ![...matching.values()].some((members) => members.has(row)));

  return async ({ id, rule }, size) => {
    const own = matching.get(id)!;
    const fresh = [...own].slice(0, size);
    const pool = inNoMode.length >= size ? [...inNoMode] : rows.filter((row) => !own.has(row));
    // The rows most like a neighbourhood's are its own edge, so only a trait gets its controls by likeness.
    const takeMostAlike = (row: Case): Case[] => {
      const distances = pool.map((other) => squaredDistance(vectorOf(row), vectorOf(other)));
      return pool.splice(distances.indexOf(Math.min(...distances)), 1);
    };
    const matched = rule.kind === "trait" ? fresh.flatMap(takeMostAlike) : [];
    const controls = [...matched, ...pool].slice(0, size);
    const [scarce, lacking] =
      fresh.length < controls.length ? [fresh.length, "like these"] : [controls.length, "unlike these"];
    return {
      fresh,
      controls,
      controlsFrom: "other rows set aside",
      shortage: `It needs ${MIN_ARM_SIZE} rows ${lacking} among those set aside, and has ${scarce}. Add about ${3 * (MIN_ARM_SIZE - scarce)} such rows to the dataset, or use a --generator.`,
    };
  };
}
