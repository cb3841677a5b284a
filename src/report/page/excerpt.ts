const EXCERPT_LENGTH = 200;
/** The share of an excerpt that is the text's opening. */
const OPENING = 0.3;
/** How many characters are shown before the first that differs. */
const LEAD = 40;

/** Never holds half of a surrogate pair. */
function piece(text: string, from: number, to?: number): string {
  return text.slice(from, to).replace(/^\p{Cs}|\p{Cs}$/gu, "");
}

/** A text's opening, and the part around `focus`. By default that is the end, where a reply has its answer. */
export function excerpt(text: string, length = EXCERPT_LENGTH, focus = text.length): string {
  if (text.length <= length) return text;
  const opening = Math.floor(OPENING * length);
  const from = Math.max(opening, Math.min(focus - LEAD, text.length - (length - opening)));
  const to = from + length - opening;
  const kept = from === opening ? piece(text, 0, to) : `${piece(text, 0, opening)} … ${piece(text, from, to)}`;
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
