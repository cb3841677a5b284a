const EXCERPT_LENGTH = 200;
/** The share of an excerpt that is the text's opening. */
const OPENING = 0.3;
/** How many characters are shown before the first that differs. */
const LEAD = 40;

/** An excerpt grows by up to this many characters at each cut, so as not to split a word or a number. */
const SLACK = 12;

/** Never holds half of a surrogate pair. */
function piece(text: string, from: number, to?: number): string {
  return text.slice(from, to).replace(/^\p{Cs}|\p{Cs}$/gu, "");
}

/** The nearest break between words from `at` in this direction, or `at` itself when none is near. */
function wordBreak(text: string, at: number, direction: 1 | -1): number {
  for (let cut = at; Math.abs(cut - at) <= SLACK; cut += direction) {
    if (cut <= 0 || cut >= text.length || /\s/.test(text[direction === 1 ? cut : cut - 1]!)) return cut;
  }
  return at;
}

/** A text's opening, and the part around `focus`. By default that is the end, where a reply has its answer. */
export function excerpt(text: string, length = EXCERPT_LENGTH, focus = text.length): string {
  if (text.length <= length) return text;
  const opening = Math.floor(OPENING * length);
  const start = Math.max(opening, Math.min(focus - LEAD, text.length - (length - opening)));
  const [openingEnd, from] = [wordBreak(text, opening, 1), wordBreak(text, start, -1)];
  const to = wordBreak(text, start + length - opening, 1);
  const kept = from <= openingEnd + 1 ? piece(text, 0, to) : `${piece(text, 0, openingEnd)} … ${piece(text, from, to)}`;
  return to < text.length ? `${kept}…` : kept;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** An excerpt for a list. Where the text opens as others do, it shows where it parts from the one most like it. */
export function excerptAmong(text: string, others: readonly string[]): string {
  const shared = Math.max(0, ...others.map((other) => (other === text ? 0 : sharedLength(text, other))));
  return excerpt(text, EXCERPT_LENGTH, shared < OPENING * EXCERPT_LENGTH ? text.length : shared);
}
