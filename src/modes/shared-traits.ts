import type { Case } from "../cases/case.ts";
import { tally } from "../numeric/statistics.ts";
import { rewordingOf } from "../sources/rows/rewording.ts";
import { FILLER } from "./traits.ts";

/** The share of a group that must have a trait, and by how much that must exceed its share among the other cases. */
const SHARED = 0.6;
const DISTINCTIVE = 0.3;

/** What a group of cases has in common that sets it apart from `others`, in a few words. */
export function sharedTraits(group: readonly Case[], others: readonly Case[]): string {
  const rows = distinctRows(group);
  if (rows.length === 1) return `rewordings of ${rewordingOf(rows[0]!)?.row ?? rows[0]!.id}`;
  const otherRows = distinctRows(others);
  const columns = distinctive(rows, otherRows, columnValues).slice(0, 2);
  const words = distinctive(rows, otherRows, wordsOf).slice(0, 4);
  const traits = [...columns, ...(words.length > 0 ? [`questions with "${words.join('", "')}"`] : [])];
  return traits.length > 0 ? traits.join(", ") : "questions on mixed topics";
}

/** A row and its rewordings count once. The row itself stands for them when it is there. */
export function distinctRows(cases: readonly Case[]): Case[] {
  const rows = new Map<string, Case>();
  for (const each of cases) {
    const row = rewordingOf(each)?.row;
    if (row === undefined || !rows.has(row)) rows.set(row ?? each.id, each);
  }
  return [...rows.values()];
}

function distinctive(group: Case[], others: Case[], traitsOf: (each: Case) => string[]): string[] {
  const countIn = (cases: Case[]): [string, number][] => tally(cases.flatMap((each) => [...new Set(traitsOf(each))]));
  const elsewhere = new Map(countIn(others));
  return countIn(group)
    .filter(([, count]) => count >= SHARED * group.length)
    .map(([trait, count]) => ({
      trait,
      lead: count / group.length - (elsewhere.get(trait) ?? 0) / (others.length || 1),
    }))
    .filter(({ lead }) => lead >= DISTINCTIVE)
    .sort((a, b) => b.lead - a.lead)
    .map(({ trait }) => trait);
}

function columnValues({ metadata = {} }: Case): string[] {
  return Object.entries(metadata)
    .filter(([, value]) => typeof value !== "object" && value !== "" && String(value).length <= 40)
    .map(([name, value]) => `${name} = ${value}`);
}

function wordsOf({ question }: Case): string[] {
  return (question.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => !FILLER.has(word));
}
