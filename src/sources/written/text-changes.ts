import { FILLER } from "../../features/words.ts";

/** A stretch of two texts. Laid end to end, the `first`s give one text and the `second`s the other. */
export interface Stretch {
  kind: "same" | "number" | "words";
  first: string;
  second: string;
}

const TOKEN = /\s*(?:\d+(?:[.,]\d+)*(?![\p{L}\d])|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\d]+|\S)|\s+/gu;
const NUMBER = /^\s*\d[\d.,]*$/;
/** Aligning takes the product of the two lengths. Texts that differ over more than this are one change. */
const MOST_CELLS = 4_000_000;

export function tokensIn(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** Any number stands in for any other, so that a changed number is told apart from the words around it. */
const keyOf = (token: string): string => (NUMBER.test(token) ? "0" : token.trim().toLowerCase());

/** The places of a longest common subsequence. */
function commonPlaces(a: readonly string[], b: readonly string[]): [number, number][] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const places = Array.from({ length: head }, (_, at): [number, number] => [at, at]);
  const [rows, columns] = [a.length - head - tail, b.length - head - tail];
  if (rows * columns <= MOST_CELLS) {
    const longest = Array.from({ length: rows + 1 }, () => new Uint16Array(columns + 1));
    const at = (i: number, j: number): number => longest[i]![j]!;
    for (let i = rows - 1; i >= 0; i--)
      for (let j = columns - 1; j >= 0; j--)
        longest[i]![j] = a[head + i] === b[head + j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    for (let [i, j] = [0, 0]; i < rows && j < columns; ) {
      if (a[head + i] === b[head + j]) places.push([head + i++, head + j++]);
      else if (at(i + 1, j) >= at(i, j + 1)) i++;
      else j++;
    }
  }
  for (let left = tail; left > 0; left--) places.push([a.length - left, b.length - left]);
  return places;
}

/** Where two texts agree and where they differ. */
export function stretchesOf(first: string, second: string): Stretch[] {
  const [a, b] = [tokensIn(first), tokensIn(second)];
  const stretches: Stretch[] = [];
  let [i, j] = [0, 0];
  function changeUpTo(nextI: number, nextJ: number): void {
    if (nextI === i && nextJ === j) return;
    // A lone "the" that two phrases happen to share does not make two changes of one.
    const isOnePhrase = stretches.at(-2)?.kind === "words" && FILLER.has(keyOf(stretches.at(-1)!.first));
    const before = isOnePhrase ? stretches.splice(-2) : [];
    stretches.push({
      kind: "words",
      first: [...before.map((each) => each.first), ...a.slice(i, nextI)].join(""),
      second: [...before.map((each) => each.second), ...b.slice(j, nextJ)].join(""),
    });
  }
  for (const [nextI, nextJ] of commonPlaces(a.map(keyOf), b.map(keyOf))) {
    changeUpTo(nextI, nextJ);
    const [own, other] = [a[nextI]!, b[nextJ]!];
    stretches.push({
      kind: NUMBER.test(own) && own.trim() !== other.trim() ? "number" : "same",
      first: own,
      second: other,
    });
    [i, j] = [nextI + 1, nextJ + 1];
  }
  changeUpTo(a.length, b.length);
  return stretches;
}

/** The two texts, with the chosen stretches exchanged between them. */
export function exchanged(stretches: readonly Stretch[], isChosen: (stretch: Stretch) => boolean): [string, string] {
  const spacedAs = (own: string, other: string): string =>
    own && other ? /^\s*/.exec(own)![0] + other.trimStart() : other;
  return [
    stretches.map((each) => (isChosen(each) ? spacedAs(each.first, each.second) : each.first)).join(""),
    stretches.map((each) => (isChosen(each) ? spacedAs(each.second, each.first) : each.second)).join(""),
  ];
}
