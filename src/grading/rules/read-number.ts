import { type Question, type Reader, type Reading, UNCLEAR } from "./find-answer.ts";
import { type FoundNumber, findNumbers } from "./find-numbers.ts";
import { plainText } from "./markup.ts";
import type { Quantity } from "./quantity.ts";
import { CONCLUSION, contentWords, sentencesOf } from "./wording.ts";

const HEDGE =
  "(?:(?:about|approximately|around|roughly|exactly|only|just|equal to|a total of|probably|indeed) |[~≈€£¥₹\"'(\\[{] ?){0,3}";
const NOTHING_BEFORE = new RegExp(`^${HEDGE}$`, "i");
const AFTER_EQUALS = new RegExp(`[=≈] ?${HEDGE}$`, "i");
const AFTER_VERB = new RegExp(
  `(?:\\b(?:is|are|was|were|be|equals?|gives?|get|makes?|comes? to|leaves|it's):?|:) ${HEDGE}$`,
  "i",
);
/** A number inside a sum, a power, a root, a time or a range is not the answer by itself. */
const OPERATOR_BEFORE =
  /(?:[\d)] ?[-+*×x÷/] ?\(?|\^\(?|√[({]?|sqrt ?[({]|\d[:,.]|\d (?:to|or|plus|minus|times) |divided by |frac\{|\}\{|π ?\/|pi ?\/)$/i;
const OPERATOR_AFTER =
  /^(?: ?[-+*×x÷/] ?\(?-?\d|\^|!\d|\*\*|[:,.]\d| ?\*? ?(?:√|π|\\?pi\b|\\?sqrt)| (?:to|or|plus|minus|times|divided by) -?\d|[xyn]\b)/i;
const DENIED = /(?:\bnot|n't(?: be)?|rather than|instead of) $/i;
/** An aside or a reason, which holds working and not the answer. */
const ASIDE = / \([^()]{1,200}\)(?! ?[-+*/×=])|,? (?:because|since|which|as there|given that)\b.{0,2000}/gi;
const STEP_LABEL = /^(?:[*-] )?(?:step \d{1,2}[:.)]?|\d{1,2}[.)](?= ))/i;
const CHECK =
  /^(?:[*-] )?(?:to (?:check|verify)|check|verif|let(?:'s| me| us) (?:check|verify|double)|we can (?:check|verify))/i;
/** "One" as a pronoun, and ordinals. */
const NOT_A_COUNT = { before: /\b(?:the|this|that|which|each|no|any|\w{2,10}est) $/i, after: /^(?:st|nd|rd|th)\b/ };

export function numberReader({ question }: Question): Reader<Quantity> {
  const asked = plainText(question);
  const given = new Set(findNumbers(asked).map(({ quantity }) => keyOf(quantity)));
  const topic = new Set(contentWords(sentencesOf(asked).findLast((sentence) => sentence.endsWith("?")) ?? asked));

  function bySentence(whole: string): Reading<Quantity> {
    const trimmed = whole.replace(STEP_LABEL, "");
    const main = trimmed.replace(ASIDE, "");
    const sentence = findNumbers(main).length > 0 ? main : trimmed;
    const before = ({ start }: FoundNumber): string => sentence.slice(Math.max(0, start - 50), start);
    const after = ({ end }: FoundNumber): string => sentence.slice(end, end + 20);
    const numbers = findNumbers(sentence).filter(
      (found) =>
        !(found.inWords && NOT_A_COUNT.before.test(before(found))) &&
        !NOT_A_COUNT.after.test(after(found)) &&
        !/[a-z]\^$/i.test(before(found)) &&
        !DENIED.test(before(found)),
    );
    if (numbers.length === 0) return undefined;
    const free = numbers.filter((found) => !OPERATOR_BEFORE.test(before(found)) && !OPERATOR_AFTER.test(after(found)));
    const fresh = free.filter(({ quantity }) => !given.has(keyOf(quantity)));
    const result = numbers.findLast((found) => AFTER_EQUALS.test(before(found)));
    if (result && !fresh.some((found) => found.start > result.start))
      return free.includes(result) ? { answer: result.quantity } : UNCLEAR;
    const predicates = free.filter((found) => AFTER_VERB.test(before(found)));
    const freshPredicates = predicates.filter((found) => fresh.includes(found));
    const candidates = [
      fresh.filter((found) => !found.inWords),
      fresh,
      freshPredicates,
      predicates,
      numbers.length === free.length ? free : [],
    ];
    const single = candidates.find((group) => new Set(group.map(({ quantity }) => keyOf(quantity))).size === 1)?.[0];
    if (!single) return UNCLEAR;
    // "2 hours 30 minutes" is one amount in two units, and "5 cm or 6 cm" is a hedge.
    const next = numbers[numbers.indexOf(single) + 1];
    return next && isContinuation(sentence.slice(single.end, next.start)) ? UNCLEAR : { answer: single.quantity };
  }

  const restatesQuestion = (sentence: string): boolean =>
    new Set(contentWords(sentence).filter((word) => topic.has(word))).size >= Math.max(1, topic.size / 2);

  return {
    stated(statement) {
      const sentence = /^\d\. /.test(statement) ? statement[0]! : sentencesOf(statement)[0]!;
      const [first, second] = findNumbers(sentence);
      if (!first) return undefined;
      const main = sentence.replace(ASIDE, "");
      const leads =
        NOTHING_BEFORE.test(sentence.slice(0, first.start)) && !OPERATOR_AFTER.test(sentence.slice(first.end));
      if (!leads || /[=≈]/.test(main)) return bySentence(sentence);
      return second && isContinuation(sentence.slice(first.end, second.start)) ? UNCLEAR : { answer: first.quantity };
    },
    unmarked(sentences, bold) {
      const check = sentences.findIndex((sentence, index) => index > 0 && CHECK.test(sentence));
      const claims = sentences
        .map((sentence, index) => ({ sentence, index, reading: bySentence(sentence) }))
        .filter(({ sentence, index, reading }) => reading && (check < 0 || index < check || CONCLUSION.test(sentence)));
      const [first, last] = [claims[0], claims.at(-1)];
      if (!first || !last) return undefined;
      // Numbers from the question alone, in mid-reply, are working that never reached a result.
      if (first === last)
        return sentences.length > 3 && first.index > 1 && first.index < sentences.length - 1 ? UNCLEAR : first.reading;
      const stressed = bold.filter((span) => /^\W{0,2}\d/.test(span) && !/:$|^\d{1,2}\. /.test(span)).map(bySentence);
      if (
        CONCLUSION.test(last.sentence) &&
        (stressed.length === 0 ||
          restatesQuestion(last.sentence) ||
          stressed.length > 1 ||
          agree(stressed[0], last.reading))
      )
        return last.reading;
      if (stressed.length > 0 && stressed.every((reading) => agree(reading, stressed[0]))) return stressed[0];
      if (agree(first.reading, last.reading) || isBare(last.sentence))
        return claims.every(({ sentence }) => isBare(sentence)) && !agree(first.reading, last.reading)
          ? UNCLEAR
          : last.reading;
      if (first.index === 0 && isBare(first.sentence)) return first.reading;
      const [opens, closes] = [first, last].map(({ sentence }) => restatesQuestion(sentence));
      const answersFirst = opens && typeof first.reading === "object" && !given.has(keyOf(first.reading.answer));
      if (
        closes &&
        (!answersFirst ||
          (last.index === sentences.length - 1 &&
            claims.some((claim) => claim !== last && /=/.test(claim.sentence) && agree(claim.reading, last.reading))))
      )
        return last.reading;
      if (answersFirst) return closes || /=/.test(last.sentence) ? UNCLEAR : first.reading;
      const worksToTheEnd =
        last.index === sentences.length - 1 &&
        claims.some((claim) => /=/.test(claim.sentence) && agree(claim.reading, last.reading));
      return worksToTheEnd ? last.reading : UNCLEAR;
    },
  };
}

function isContinuation(gap: string): boolean {
  return /^(?: ?[a-z]{1,10})?,? (?:or|and) $|^, ?$|^ $|^ ?(?:hours?|hrs?|h|minutes?|min|days?|weeks?|years?|feet|ft|m|km|kg|pounds?|lbs?|dollars?),? $/i.test(
    gap,
  );
}

function isBare(sentence: string): boolean {
  return /^[-€£¥₹]{0,2}\d[\d,./]{0,400}(?:%| [a-z]{1,15})?[.!]?$/i.test(sentence);
}

function keyOf({ numerator, denominator }: Quantity): string {
  return `${numerator}/${denominator}`;
}

function agree(a: Reading<Quantity>, b: Reading<Quantity>): boolean {
  return typeof a === "object" && typeof b === "object" && keyOf(a.answer) === keyOf(b.answer);
}
