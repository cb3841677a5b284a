import { isRefusal, type Question, type Reader, type Reading, UNCLEAR, unanimous } from "./find-answer.ts";
import { parseNumber } from "./find-numbers.ts";
import { plainText } from "./markup.ts";
import {
  CONCLUSION,
  comparable,
  containsWords,
  contentWords,
  NEGATION,
  sentencesOf,
  trimCharacters,
  wordsOf,
} from "./wording.ts";

const QUOTED = /"([^"]{1,300})"|(?<!\w)'([^']{1,300})'(?!\w)/g;
const LINK = / (?:is|are|was|were|becomes|gives|(?:would|will) be|falls on|get):? |: |^(?:it|that)'s | (?:->|→|=) /gi;
const EXPLANATION = /,? (?:because|since|which)\b|, not | \(| [-—] /;
const FILLER = /^(?:sure|okay|ok|certainly|of course)[.!]$|^(?:I hope|hope (?:this|that)|let me know)\b/i;
/** Words that make a phrase talk about the task, where a bare answer would only name something. */
const CHATTER = /\b(?:I|we|you|let's|here|please|sorry|first|step|question|answer)\b/i;
const LONGEST_PHRASE = 5;

export function exactReader({ question }: Question): Reader<string> {
  const asked = plainText(question);
  const askedWords = new Set(wordsOf(asked));
  const quotedInQuestion = new Set(quotesIn(asked).map(comparable));
  const fromQuestion = (text: string): boolean => contentWords(text).every((word) => askedWords.has(word));
  const found = (text: string): Reading<string> => ({ answer: trimCharacters(text, ` "'`, ` "'.,;!`) || text });

  /** The thing that a sentence states: its one new quotation, or the side of its verb that the question lacks. */
  function statedBy(whole: string): Reading<string> {
    const sentence = whole.split(EXPLANATION)[0]!;
    const link = [...sentence.matchAll(LINK)].at(-1);
    const quotes = quotesIn(sentence).filter(
      (quote) => !quotedInQuestion.has(comparable(quote)) && comparable(quote) !== comparable(sentence),
    );
    const quote = quotes.at(-1);
    if (!link && quote === undefined) return undefined;
    if (NEGATION.test(sentence.replace(QUOTED, ""))) return UNCLEAR;
    const [subject, predicate] = link
      ? [sentence.slice(0, link.index), sentence.slice(link.index + link[0].length)]
      : ["", sentence];
    if (
      quote !== undefined &&
      (comparable(predicate) === comparable(quote) || (quotes.length === 1 && !fromQuestion(quote)))
    )
      return found(quote);
    if (!link || predicate === "") return UNCLEAR;
    const [left, right] = [subject, predicate].map(
      (side) => contentWords(side).filter((word) => askedWords.has(word)).length,
    );
    const pointsAhead =
      /^(?:it|that|this|the (?:\w+ )?(?:result|output|word|string|list|order)|result|output|)$/i.test(subject) ||
      link[0] === ": ";
    if (pointsAhead || left! > right! || (left! > 1 && isList(predicate)))
      return isShort(predicate) ? found(predicate) : UNCLEAR;
    return right! > left! && isShort(subject) && fromQuestion(predicate) && !fromQuestion(subject)
      ? found(subject)
      : UNCLEAR;
  }

  return {
    stated(statement) {
      if (isRefusal(statement)) return undefined;
      const sentence = sentencesOf(statement)[0]!;
      const head = sentence.split(EXPLANATION)[0]!;
      return head.search(LINK) < 0
        ? found(sentence.length > head.length && !isList(sentence) && !sentence.includes("(") ? head : sentence)
        : statedBy(sentence);
    },
    unmarked(all, bold) {
      const sentences = all.filter((sentence) => all.length === 1 || !FILLER.test(sentence));
      const [first, last] = [sentences[0], sentences.at(-1)];
      if (first === undefined || last === undefined) return undefined;
      const isBare = (text: string): boolean =>
        isShort(text) && !CHATTER.test(text) && !text.endsWith(":") && text.search(LINK) < 0;
      if (sentences.length === 1) return statedBy(first) ?? (isBare(first) ? found(first) : UNCLEAR);
      if (sentences.length === 2 && first.endsWith(":") && isBare(last)) return found(last);
      if (CONCLUSION.test(last)) return statedBy(last.replace(CONCLUSION, "").replace(/^,? /, "")) ?? UNCLEAR;
      const stressed = bold.filter((span) => !fromQuestion(span) && last.includes(span) && isBare(span));
      if (stressed.length === 1) return found(stressed[0]!);
      if (sentences.every(isBare)) return UNCLEAR;
      const ends = [first, last].map((sentence) =>
        /^\S+$/.test(sentence) && isBare(sentence) ? found(sentence) : statedBy(sentence),
      );
      return ends.includes(undefined) && !/^\S+$/.test(ends[0] ? first : last) ? UNCLEAR : (unanimous(ends) ?? UNCLEAR);
    },
  };
}

function quotesIn(text: string): string[] {
  return [...text.matchAll(QUOTED)].map((match) => (match[1] ?? match[2])!);
}

function isList(text: string): boolean {
  const items = text.split(",");
  return items.length > 2 && items.every((item) => wordsOf(item).length <= 3);
}

function isShort(text: string): boolean {
  return text.split(" ").length <= LONGEST_PHRASE || isList(text);
}

const DATE_OR_TIME = /^\d{1,4}[-/:]\d{1,2}(?:[-/:]\d{1,4})?$/;

/** `undefined`: the answer may be the reference in another form, or with words around it. */
export function sameText(answer: string, reference: string): boolean | undefined {
  const [a, b] = [comparable(answer), comparable(plainText(reference))];
  const items = (text: string): string =>
    text
      .replace(/^the (?=\S+$)|["'[\]]/g, "")
      .replace(/,? and (?=\S+$)|, |,(?!\d{3}\b)/g, " ")
      .trim();
  if (a === b || (items(a) !== "" && items(a) === items(b))) return true;
  const [answerWords, referenceWords] = [wordsOf(a), wordsOf(b)];
  const number = parseNumber(a);
  if (number !== undefined && parseNumber(b) !== undefined)
    return number === parseNumber(b) && a.length < 16 ? undefined : false;
  const shape = (text: string): string => text.replace(/\d/g, "0");
  const reformatted = DATE_OR_TIME.test(b) && /\d/.test(a) && shape(a) !== shape(b);
  const letters = (words: string[]): string => words.join("").normalize("NFD").replace(/\p{M}/gu, "");
  const respelled = answerWords.length > 0 && letters(answerWords) === letters(referenceWords);
  return reformatted || respelled || containsWords(answerWords, referenceWords) ? undefined : false;
}
