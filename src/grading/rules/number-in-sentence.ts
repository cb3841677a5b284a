import { type FoundNumber, findNumbers } from "./find-numbers.ts";
import { isScaleWord } from "./locales.ts";
import { formatQuantity, type Quantity } from "./quantity.ts";
import { type Reading, UNCLEAR } from "./reading.ts";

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
  /(?:[\d)] ?[-+*×x÷/] ?\(?|\^\(?|√[({]?|sqrt ?[({]|\d[:,.]|\d (?:to|or|plus|minus|times) |(?:divid|multipl)\w{1,4} (?:[\w.,]{1,12} ){0,4}by |(?:more|less|fewer|greater) than |root of |(?:product|sum) of |frac\{|\}\{|π ?\/|pi ?\/)$/i;
const OPERATOR_AFTER =
  /^(?: ?[-+*×x÷/] ?\(?-?\d|\^|!\d|\*\*|[:,.]\d| ?\*? ?(?:√|π|\\?pi\b|\\?sqrt)| (?:to|or|plus|minus|times|(?:divided|multiplied) by) -?\d|[xynk]\b| (?:dozen|squared|cubed|factorial)\b)/i;
/** Notation, or a script without spaces, that touches a number and may change its value: `3i`, `\log 3`, `负3`. */
const SYMBOL_BEFORE =
  /(?:\\[a-z]{2,12}[ _{(]{0,2}|\b(?:sin|cos|tan|log|ln)[ (]|[±∓≤≥≠] ?|(?:^| )[<>] ?|(?<![\w'])[b-z] ?\+ ?|\p{Lo})$/u;
const SYMBOL_AFTER =
  /^(?:(?![mgshlcpd])[a-zKMB]\b| ?(?:bn|lakhs?|crores?)\b| ?\\[a-z]{2}| ?[-+] ?(?:[b-z]\b|[\\√π])| ?\p{Lo}|[α-κ])/u;
const DENIED = /(?:\bnot|n't(?: be)?|rather than|instead of) $/i;
/** An aside or a reason, which holds working and not the answer. */
const ASIDE = / \([^()]{1,200}\)(?! ?[-+*/×=])|,? (?:because|since|which|as there|given that)\b.{0,2000}/gi;
/** "…, which is 12" carries on to the result. */
const RESULT_CLAUSE = /\bwhich (?:is|equals|gives|makes|leaves|means|comes to|simplifies to|rounds to)\b[^\d]{0,30}\d/i;
/** "42 = 6 × 7" */
const WORKING_FOLLOWS = /^ ?= ?[\d.]{1,40} ?[-+*×x÷][^=]{1,200}$/;
/** Before the 1 of "x = 9, y = 1", either of which may be the one that was asked for. */
const SECOND_UNKNOWN = /\b([a-z]) ?= ?-?[\d.]{1,20}(?:,|,? and) (?!\1)[a-z] ?= ?$/i;
const UNIT_POWER = /[a-z]\^$/i;
const STEP_LABEL = /^(?:[*-] )?(?:step \d{1,2}[:.)]?|\d{1,2}[.)](?= ))/i;
/** "One" as a pronoun, and ordinals. */
const NOT_A_COUNT = { before: /\b(?:the|this|that|which|each|no|any|\w{2,10}est) $/i, after: /^(?:st|nd|rd|th)\b/ };

/** Between two numbers that form one amount ("2 hours 30 minutes"), a hedge ("5 cm or 6 cm") or a list. */
const CONTINUATION =
  /^(?: ?[a-z]{1,10})?,? (?:or|and)(?: maybe| perhaps)? $|^,? ?$|^ ?(?:hours?|hrs?|h|minutes?|min|days?|weeks?|years?|feet|ft|m|km|kg|pounds?|lbs?|dollars?),? $/i;
/** "3 out of 8" and "3 in 8" may stand for 3 or for 3/8. */
const PROPORTION = /^ (?:out of|in|over) $/;

/** The number that a statement opens with, unless it goes on to calculate. */
export function leadingNumber(sentence: string): Reading<Quantity> {
  const [first, second] = findNumbers(sentence);
  if (!first) return undefined;
  const rest = sentence.slice(first.end).replace(ASIDE, "");
  if (/[=≈]/.test(rest) && !WORKING_FOLLOWS.test(rest)) return undefined;
  if (!NOTHING_BEFORE.test(sentence.slice(0, first.start)) || OPERATOR_AFTER.test(sentence.slice(first.end)))
    return undefined;
  return standingAlone(sentence, first, second);
}

/** The number that a sentence asserts. `given` holds the question's own numbers, which mostly are not news. */
export function assertedNumber(whole: string, given: ReadonlySet<string>): Reading<Quantity> {
  const trimmed = whole.replace(STEP_LABEL, "");
  const main = trimmed.replace(ASIDE, "");
  const sentence = findNumbers(main).length > 0 && !RESULT_CLAUSE.test(trimmed) ? main : trimmed;
  const before = ({ start }: FoundNumber): string => sentence.slice(Math.max(0, start - 70), start);
  const after = ({ end }: FoundNumber): string => sentence.slice(end, end + 20);
  const numbers = findNumbers(sentence).filter(
    (found) =>
      !(found.inWords && NOT_A_COUNT.before.test(before(found))) &&
      !NOT_A_COUNT.after.test(after(found)) &&
      !UNIT_POWER.test(before(found)) &&
      !DENIED.test(before(found)),
  );
  if (numbers.length === 0) return undefined;
  const isFree = (found: FoundNumber): boolean =>
    !OPERATOR_BEFORE.test(before(found)) && !OPERATOR_AFTER.test(after(found));
  const isFresh = ({ quantity }: FoundNumber): boolean => !given.has(formatQuantity(quantity));
  const alone = (found: FoundNumber): Reading<Quantity> =>
    standingAlone(sentence, found, numbers[numbers.indexOf(found) + 1]);
  const free = numbers.filter(isFree);
  const fresh = free.filter(isFresh);

  const result = numbers.findLast((found) => AFTER_EQUALS.test(before(found)));
  if (result && SECOND_UNKNOWN.test(before(result))) return UNCLEAR;
  if (result && !fresh.some((found) => found.start > result.start)) return isFree(result) ? alone(result) : UNCLEAR;
  const predicates = free.filter((found) => AFTER_VERB.test(before(found)));
  const unrivalled = numbers.length === free.length ? free : [];
  // From the surest sign of an answer to the weakest.
  const groups = [fresh.filter((found) => !found.inWords), fresh, predicates.filter(isFresh), predicates, unrivalled];
  const single = groups.find((group) => new Set(group.map(({ quantity }) => formatQuantity(quantity))).size === 1)?.[0];
  return single ? alone(single) : UNCLEAR;
}

function standingAlone(sentence: string, found: FoundNumber, next: FoundNumber | undefined): Reading<Quantity> {
  const [before, after] = [sentence.slice(Math.max(0, found.start - 20), found.start), sentence.slice(found.end)];
  if (SYMBOL_BEFORE.test(before) || SYMBOL_AFTER.test(after) || isScaleWord(/^ (\p{L}+)/u.exec(after)?.[1] ?? ""))
    return UNCLEAR;
  const gap = next && sentence.slice(found.end, next.start);
  return gap !== undefined && (CONTINUATION.test(gap) || PROPORTION.test(gap)) ? UNCLEAR : { answer: found.quantity };
}
