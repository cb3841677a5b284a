import { isDeepStrictEqual } from "node:util";
import { inferred, type Reader, type Reading, UNCLEAR, unanimous } from "./reading.ts";
import { piecesOf, sentencesOf, trimCharacters } from "./wording.ts";

/** Up to four words and a colon. A digit or a lone capital would make it the name of a step or an option. */
const LABELLED = /^(?:[-*] )?(?!(?:\S+ )*[A-Z] ?:)(?:[\p{L}\p{M}'-]{1,20} ?){1,4}?: ?(.*)$/u;
const DISOWNED = /^[^:]*\b(?:wrong|incorrect|not|note|example|source|confidence)\b[^:]*:/i;
const EXPLANATION = / \(| [-—] |[,;،] (?=\p{L}{2})|,(?=\p{sc=Han})/u;
const LONGEST_LABEL = 40;
const LONGEST_SENTENCE = 500;
const MOST_SENTENCES = 200;

/** Reads by layout alone, for replies in any language. No word that it does not know may stand beside the answer. */
export function shapeReader<Answer>(reader: Reader<Answer>, question: string) {
  const isUnrivalled = (reading: Reading<Answer>, rest: string): boolean =>
    typeof reading === "object" &&
    (reader.mentions?.(rest) ?? []).every((other) => isDeepStrictEqual(other, reading.answer));

  /** An answer alone, or before an explanation that offers no other. */
  function opening(statement: string): Reading<Answer> {
    if (statement === "" || statement.length > LONGEST_SENTENCE) return undefined;
    const whole = reader.bare(statement);
    const head = sentencesOf(statement)[0]!.split(EXPLANATION)[0]!;
    if (whole !== undefined || head === "") return whole;
    const reading = reader.bare(head);
    return isUnrivalled(reading, statement.slice(head.length)) ? reading : undefined;
  }

  /** What stands after a short label, such as `Antwort: C`. */
  function labelled(text: string): Reading<Answer> {
    const sentences = sentencesOf(text.replace(/:\n/g, ": ")).slice(-MOST_SENTENCES);
    const values = sentences.map((sentence, index) => {
      const colon = sentence.indexOf(":");
      if (colon < 0 || colon > LONGEST_LABEL || DISOWNED.test(sentence)) return undefined;
      const value = opening(LABELLED.exec(sentence)?.[1] ?? "");
      return isUnrivalled(value, sentences.slice(index + 1).join("\n")) || index === sentences.length - 1
        ? value
        : value && UNCLEAR;
    });
    const reading = unanimous(values);
    return sentences.length > 1 ? inferred(reading) : reading;
  }

  /** A sentence that is the question's own words around an answer, so that none of them can deny it. */
  function restated(sentence: string): Reading<Answer> {
    if (sentence.length > LONGEST_SENTENCE) return undefined;
    const asked = piecesOf(question.toLowerCase()).map(([piece]) => piece);
    const pieces = piecesOf(trimCharacters(sentence, "", ".!。।"));
    const isNew = ([piece]: RegExpExecArray, index: number): boolean => {
      const word = piece.toLowerCase();
      // A word that the question puts before a number may be a sign, such as "minus".
      const maySign =
        /^\d/.test(pieces[index + 1]?.[0] ?? "") &&
        asked.some((each, at) => each === word && /^\d/.test(asked[at + 1] ?? ""));
      return !/\p{L}/u.test(word) || !asked.includes(word) || maySign;
    };
    const [first, last] = [pieces.find(isNew), pieces.findLast(isNew)];
    if (!first || !last) return undefined;
    // One word more may be part of the answer, and makes no sentence.
    const others = pieces.length - (pieces.indexOf(last) - pieces.indexOf(first) + 1);
    return others < 2
      ? reader.bare(sentence)
      : inferred(reader.bare(sentence.slice(first.index, last.index + last[0].length)));
  }

  function unmarked(text: string, bold: string[]): Reading<Answer> {
    const sentences = sentencesOf(text).filter((sentence) => !sentence.endsWith("?"));
    const [first, last] = [sentences[0], sentences.at(-1)];
    if (first === undefined || last === undefined) return undefined;
    const marked = labelled(text);
    if (marked !== undefined) return marked;
    const closing =
      restated(last) ??
      inferred(unanimous(bold.filter((span) => last.includes(span)).map(reader.bare))) ??
      (last.includes(" = ") ? inferred(opening(last.split(" = ").at(-1)!)) : undefined);
    if (sentences.length === 1) return closing ?? opening(first) ?? UNCLEAR;
    const start = restated(first);
    const reading = unanimous([start, closing]);
    return closing !== undefined || isUnrivalled(start, sentences.slice(1).join("\n")) ? inferred(reading) : UNCLEAR;
  }

  return { opening, labelled, unmarked };
}
