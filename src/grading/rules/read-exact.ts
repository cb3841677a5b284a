import { isRefusal, statementIn } from "./find-answer.ts";
import { plainText } from "./markup.ts";
import { isNotation } from "./notation.ts";
import { type Question, type Reader, type Reading, UNCLEAR, unanimous } from "./reading.ts";
import {
  CONCLUSION,
  comparable,
  contentWords,
  countWords,
  NEGATION,
  sentencesOf,
  trimCharacters,
  wordsOf,
} from "./wording.ts";

const QUOTED = /"([^"]{1,300})"|(?<!\w)'([^']{1,300})'(?!\w)/g;
const LINK = / (?:is|are|was|were|becomes|gives|(?:would|will) be|falls on|get):? |: |^(?:it|that)'s | (?:->|→|=) /gi;
const EXPLANATION = /,? (?:because|since|which)\b|, not | \(| [-—] /;
const FILLER =
  /^(?:sure(?: thing)?|okay|ok|alright|certainly|absolutely|of course|done|hello|hi|thanks|enjoy)[.!]$|^(?:I hope|hope (?:this|that)|let me know)\b/i;
/** Words that make a phrase talk about the task, where a bare answer would only name something. */
const CHATTER = /\b(?:I|we|you|let|as follows|here|please|sorry|first|step|question|answer)\b/i;
const UNFINISHED = /(?::| (?:is|are|was|of|the))$/;
const JSON_LIST = /^\[.{1,2000}\]$/;
const ONE_ITEM = /^(?:(?:[-*]|\d{1,3}[.)]) )?\p{L}+$/u;
const RESULT_NOUN = /^(?:it|that|this|the (?:\w{1,20} )?(?:result|output|word|string|list|order)|result|output|)$/i;
const LONGEST_PHRASE = 5;

export function exactReader({ question }: Question): Reader<string> {
  const asked = plainText(question);
  const askedWords = new Set(wordsOf(asked));
  const topic = new Set(wordsOf(sentencesOf(asked).findLast((sentence) => sentence.endsWith("?")) ?? asked));
  const isTopic = (text: string): boolean =>
    contentWords(text).length > 0 && contentWords(text).every((word) => topic.has(word));
  const quotedInQuestion = new Set(quotesIn(asked).map(comparable));
  const fromQuestion = (text: string): boolean => contentWords(text).every((word) => askedWords.has(word));
  const found = (text: string): Reading<string> => ({ answer: trimCharacters(text, ` "'`, ` "'.,;!。।`) || text });

  /** The thing that a sentence states: its one new quotation, or the side of its verb that the question lacks. */
  function statedBy(whole: string): Reading<string> {
    const sentence = whole.split(EXPLANATION)[0]!;
    const link = [...sentence.matchAll(LINK)].at(-1);
    const known = new Set([...quotedInQuestion, comparable(sentence)]);
    const quotes = quotesIn(sentence).filter((quote) => !known.has(comparable(quote)));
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
    // "Paris, the capital, is large" names its answer in passing.
    if (!link || predicate === "" || subject.endsWith(",")) return UNCLEAR;
    const pointsAhead = RESULT_NOUN.test(subject) || link[0] === ": " || isList(predicate);
    const mentionsTopic = contentWords(subject).some((word) => topic.has(word));
    if (pointsAhead || (mentionsTopic && !isTopic(predicate))) return isShort(predicate) ? found(predicate) : UNCLEAR;
    return isTopic(predicate) && !mentionsTopic && isShort(subject) && contentWords(subject).length > 0
      ? found(subject)
      : UNCLEAR;
  }

  /** Names something and says nothing more. It may be long if it only rearranges the question's words. */
  const isBare = (text: string): boolean =>
    (isShort(text) || wordsOf(text).every((word) => askedWords.has(word))) &&
    !CHATTER.test(text) &&
    !UNFINISHED.test(text) &&
    text.search(LINK) < 0;

  return {
    bare: (text) =>
      isBare(text) && sentencesOf(text).length === 1 && !/[(?]| [-—] /.test(text) ? found(text) : undefined,
    stated(statement) {
      const sentence = sentencesOf(statement)[0]!;
      if (
        isRefusal(statement) ||
        UNFINISHED.test(sentence) ||
        (CHATTER.test(sentence) && wordsOf(sentence).length > 1 && !fromQuestion(sentence))
      )
        return undefined;
      if (comparable(quotesIn(sentence)[0] ?? "") === comparable(sentence)) return found(sentence);
      if (isNotation(sentence)) return found(sentence);
      const head = sentence.split(EXPLANATION)[0]!;
      if (head.search(LINK) >= 0) return statedBy(sentence);
      return found(isList(sentence) || sentence.includes("(") ? sentence : head);
    },
    unmarked(all, bold) {
      const sentences = all.filter((sentence) => all.length === 1 || !FILLER.test(sentence));
      const [first, last] = [sentences[0], sentences.at(-1)];
      if (first === undefined || last === undefined) return undefined;
      if (sentences.length === 1 && isNotation(first)) return found(first);
      if (sentences.length === 1)
        return JSON_LIST.test(first) ? found(first) : (statedBy(first) ?? (isBare(first) ? found(first) : UNCLEAR));
      const items = first.endsWith(":") ? sentences.slice(1) : sentences;
      if (items.length === 1 && isBare(last)) return found(last);
      if (items.length > 2 && items.every((item) => ONE_ITEM.test(item))) return found(statementIn(items.join("\n")));
      if (CONCLUSION.test(last)) return statedBy(last.replace(CONCLUSION, "").replace(/^,? /, "")) ?? UNCLEAR;
      const stressed = bold.filter((span) => !fromQuestion(span) && last.includes(span) && isBare(span));
      if (stressed.length === 1) return found(stressed[0]!);
      // One word on its own, before an explanation or after the working.
      const lone = [first, last].filter((sentence) => !sentence.includes(" ") && isBare(sentence));
      if (lone.length === 1 && sentences.filter((sentence) => !sentence.includes(" ")).length === 1)
        return found(lone[0]!);
      const ends = [first, last].map(statedBy);
      return ends.includes(undefined) ? UNCLEAR : unanimous(ends);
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
  return (/\p{Lo}/u.test(text) ? countWords(text) : text.split(" ").length) <= LONGEST_PHRASE || isList(text);
}
