import { type Action, type ActionSpace, isVectorSpace, type VectorSpace } from "../environments/environment.ts";

/** "Action:", "**Final action** =", `"action":`, "the best action is". The list of available actions is no decision. */
const MARKER = /(?<![\p{L}\p{N}])(?:action|decision|answer)[*_"'` ]{0,4}(?:[:=]| is\b:?| would be\b:?)/giu;
const CHOOSING = /\b(?:I|we)(?: will|'ll| would| should)? (?:choose|select|pick|go with)(?: to\b| the action\b)?/gi;
const DECORATION = /[*`"'“”‘’<>()[\]{}]|\\(?:boxed|text)/g;
const ALTERNATIVE = /^(?:,? (?:or|and|then|and then)|\s?[,/|]) ?/;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi;
/** Enough for a JSON object of a long vector. */
const MAX_STATEMENT_LENGTH = 2000;

/** The action that a reply settles on. One that is not available, or out of bounds, is none. */
export function parseAction(reply: string, space: ActionSpace): Action | undefined {
  const read = (statement: string, isMarked: boolean): Action | undefined =>
    isVectorSpace(space) ? readVector(statement, space, isMarked) : readName(statement, space, isMarked);
  const lastLine = reply.trim().split("\n").at(-1)!;
  // A name may hold anything, even a marker.
  const exact = isVectorSpace(space) ? undefined : space.find((name) => reply.trimEnd().endsWith(`Action: ${name}`));
  if (exact !== undefined) return exact;

  // Only the last statement counts: one that was revised to an impossible action is not a decision either.
  const markers = [...reply.matchAll(MARKER)];
  const marker =
    markers.findLast(([text]) => /[:=]$/.test(text)) ?? markers.at(-1) ?? [...reply.matchAll(CHOOSING)].at(-1);
  if (!marker) return read(reply.trim(), false) ?? read(lastLine, false);
  const start = marker.index + marker[0].length;
  return read(reply.slice(start, start + MAX_STATEMENT_LENGTH).replace(/^[\s*_`]+/, ""), true);
}

function loose(text: string): string {
  const joined = text.replace(DECORATION, "").replace(/_|(?<=\p{L})-(?=\p{L})/gu, " ");
  return joined.toLowerCase().replace(/\s+/g, " ").trim();
}

function readName(statement: string, names: readonly string[], isMarked: boolean): string | undefined {
  const opening = (text: string): string | undefined =>
    [...names]
      .sort((a, b) => loose(b).length - loose(a).length)
      .find((name) => text.startsWith(loose(name)) && !/^(?:[\p{L}\p{N}]|\.\d)/u.test(text.slice(loose(name).length)));
  const text = loose(isMarked ? statement.split("\n")[0]! : statement).replace(/^(?:- |to )(?=\p{L})/u, "");
  const name = opening(text);
  if (name === undefined) return undefined;
  const rest = text.slice(loose(name).length);
  if (!isMarked) return /^[.! ]*$/.test(rest) ? name : undefined;
  const rival = ALTERNATIVE.test(rest) ? opening(rest.replace(ALTERNATIVE, "")) : undefined;
  return rival === undefined || rival === name ? name : undefined;
}

function readVector(statement: string, space: VectorSpace, isMarked: boolean): number[] | undefined {
  const text = statement.replaceAll("−", "-");
  const bracketed = /^[[({][^\])}]*[\])}]/.exec(text)?.[0];
  if (!isMarked && bracketed !== text.replace(/\.$/, "")) return undefined;
  const part = bracketed && /\d/.test(bracketed) ? bracketed : text.split("\n")[0]!;
  const names = Object.keys(space);
  const labelled = new Map(
    [...part.matchAll(new RegExp(`([\\p{L}\\p{N}_-]{1,80})"? ?[:=] ?(${NUMBER.source})`, "giu"))].map((match) => [
      match[1]!.toLowerCase(),
      Number(match[2]),
    ]),
  );
  const values = names.every((name) => labelled.has(name.toLowerCase()))
    ? names.map((name) => labelled.get(name.toLowerCase())!)
    : (part.match(NUMBER) ?? []).map(Number);
  const fits = Object.values(space).every(({ min, max }, index) => values[index]! >= min && values[index]! <= max);
  return values.length === names.length && fits ? values : undefined;
}
