import { type Corpus, NEARLY_ALL, type Repeat, tokensIn, visitRepeats, withoutNearCopies } from "./repeats.ts";
import { END, NUMBER_MASK, piecesOf, SLOT, START, tokenOf } from "./words.ts";

/** In tokens. So many are enough to know a template by. */
const LONGEST_RUN = 16;
/** The words that make a run a template: fewer where it opens or ends its texts, as chance seldom puts them there. */
const WORDS_AT_AN_EDGE = 3;
const WORDS_INSIDE = 7;
const CLAUSE_END = /^[.,:;!?。，：！？]$/;
const LONGEST_EDGE = 8;
/** Among the texts of a wider template, a run that is no opening needs this many content words of its own. */
const CONTENT_WITHIN_ANOTHER = 5;

interface Template {
  /** Its fixed runs of tokens, with `SLOT` between them. */
  pattern: string;
  /** As one of its texts writes it. */
  written: string;
  texts: readonly number[];
}

const isWord = (token: string): boolean => /^\p{L}/u.test(token);

/** The fixed wordings that many different texts share. */
export function findTemplates(corpus: Corpus): Template[] {
  const { tokens, vocabulary } = corpus;
  const endsClause = vocabulary.map((token) => token === START || CLAUSE_END.test(token));
  // A greeting may stand before a request, so a run that nearly always opens a clause is at an edge too.
  const liesAtEdge = ({ at, length }: Repeat, places: Int32Array): boolean =>
    vocabulary[tokens[at]!] === START ||
    vocabulary[tokens[at + length - 1]!] === END ||
    (places.some((place) => vocabulary[tokens[place - 1]!] === START) &&
      places.filter((place) => endsClause[tokens[place - 1]!]).length >= NEARLY_ALL * places.length);
  const runs: (Repeat & { isAtEdge: boolean })[] = [];
  /** For each place, the most texts that share a template's worth of words around it. */
  const sharedBy = new Int32Array(tokens.length);
  visitRepeats(corpus, (repeat, places) => {
    const { length, texts } = repeat;
    const marks = [START, END].filter((mark, side) => vocabulary[tokens[repeat.at + side * (length - 1)]!] === mark);
    const isAtEdge = length >= WORDS_AT_AN_EDGE + Math.min(1, marks.length) && liesAtEdge(repeat, places);
    if (isAtEdge || length >= WORDS_INSIDE) {
      // A run that only lengthens the one before, in all its places, stands for it.
      if (runs.at(-1)?.texts === texts) runs.pop();
      runs.push({ ...repeat, isAtEdge });
      if (isAtEdge || length === WORDS_INSIDE) {
        for (const place of places) {
          for (let at = place; at < place + length; at++) sharedBy[at] = Math.max(sharedBy[at]!, texts.length);
        }
      }
    }
    return length < LONGEST_RUN;
  });

  // Words that a wider template has too do not count, or each way to fill its slots would be a template of its own.
  const ownTokens = ({ at, length, texts }: Repeat): Int32Array =>
    tokens.subarray(at, at + length).filter((_, offset) => NEARLY_ALL * sharedBy[at + offset]! <= texts.length);
  const wordTokens = vocabulary.map(isWord);
  const opens = ({ at }: Repeat): number => Number(vocabulary[tokens[at]!] === START);
  const ranked = runs
    .map((run) => ({ ...run, words: ownTokens(run).filter((token) => wordTokens[token]).length }))
    .filter((run) => run.words >= (run.isAtEdge ? WORDS_AT_AN_EDGE : WORDS_INSIDE))
    .sort((a, b) => b.texts.length - a.texts.length || opens(b) - opens(a) || b.words - a.words || a.at - b.at);
  const isTaken = new Uint8Array(corpus.texts.length);
  return withoutNearCopies(ranked, ({ texts }) => texts).flatMap((run) => {
    const isWithinAnother = run.texts.filter((text) => isTaken[text]).length >= NEARLY_ALL * run.texts.length;
    const content = ownTokens(run).filter((token) => corpus.isContent[token]).length;
    if (isWithinAnother && !opens(run) && content < CONTENT_WITHIN_ANOTHER) return [];
    const parts = withEdges(corpus, run);
    if (!saysSomething(corpus, parts)) return [];
    // An instruction that nearly every text has sets no kind apart.
    if (run.texts.length < NEARLY_ALL * isTaken.length) for (const text of run.texts) isTaken[text] = 1;
    const pattern = parts.map((part) => tokensIn(corpus, part).join(" ")).join(` ${SLOT} `);
    return { pattern, written: written(corpus, parts), texts: run.texts };
  });
}

/** A short run, with the opening and the ending that all its texts have. */
function withEdges({ tokens, starts }: Corpus, run: Repeat): Repeat[] {
  const { at, length, texts } = run;
  if (length === LONGEST_RUN) return [run];
  const sharedLength = (placeOf: (text: number, offset: number) => number, room: number): number => {
    let shared = 0;
    const isShared = (text: number): boolean => tokens[placeOf(text, shared)] === tokens[placeOf(texts[0]!, shared)];
    while (shared < Math.min(room, LONGEST_EDGE) && texts.every(isShared)) shared++;
    return shared;
  };
  const [start, end] = [starts[texts[0]!]!, starts[texts[0]! + 1]!];
  const opening = sharedLength((text, offset) => starts[text]! + offset, at - start);
  const ending = sharedLength((text, offset) => starts[text + 1]! - 1 - offset, end - at - length);
  return [
    ...(opening > 1 ? [{ at: start, length: opening, texts }] : []),
    run,
    ...(ending > 2 ? [{ at: end - ending, length: ending, texts }] : []),
  ];
}

/** "Which of the following" is no kind of request, and "I have … do I have?" is one. */
function saysSomething(corpus: Corpus, parts: readonly Repeat[]): boolean {
  const hasContent = ({ at, length }: Repeat): boolean =>
    corpus.tokens.subarray(at, at + length).some((token) => corpus.isContent[token]);
  return parts.some(hasContent) || parts.filter((part) => tokensIn(corpus, part).filter(isWord).length > 1).length > 1;
}

function written({ texts, starts }: Corpus, parts: readonly Repeat[]): string {
  const first = parts[0]!.texts[0]!;
  const text = texts[first]!.normalize("NFC");
  const isFixed = (place: number): boolean => parts.some(({ at, length }) => place >= at && place < at + length);
  let read = 0;
  const shown = piecesOf(text).map((piece, index) => {
    const gap = text.indexOf(piece, read) - read;
    read += gap + piece.length;
    if (!isFixed(starts[first]! + 1 + index)) return ` ${SLOT} `;
    return (gap > 0 ? " " : "") + (tokenOf(piece) === NUMBER_MASK ? NUMBER_MASK : piece);
  });
  const [before, after] = [starts[first]!, starts[first + 1]! - 1].map((place) => (isFixed(place) ? "" : ` ${SLOT} `));
  return `${before}${shown.join("")}${after}`
    .replace(/ +/g, " ")
    .replace(/(?:… )+/g, "… ")
    .trim();
}
