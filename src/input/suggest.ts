import { closest, distance } from "fastest-levenshtein";

/** What to try in place of an unknown name: the nearest known one when it is close, otherwise all of them. */
export function suggest(given: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const nearest = closest(given, known);
  const isClose = distance(given.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, given.length / 3);
  return isClose ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(", ")}.`;
}
