import { plainText } from "./markup.ts";
import { shapeReader } from "./read-by-shape.ts";
import { DECLINED, inferred, type Question, type Reader, type Reading, UNCLEAR, unanimous } from "./reading.ts";
import type { Reply } from "./reply.ts";
import { comparable, sentencesOf, wordsOf } from "./wording.ts";

const VERB = "(?:is|are|was|would be|should be|must be|will be|seems to be|appears to be)";
const MARKER = new RegExp(
  [
    String.raw`(?<label>\banswer ?[:=]|^(?:final )?answer(?: - |$)|^#### ?(?=-?\d)|答案[是为]?:?)`,
    String.raw`\banswers?(?: (?:to|for) (?:th[a-z]{1,2}|your) (?:question|problem)(?: "[^"\n]{1,300}")?| here| choice)? ${VERB}\b ?:?`,
    String.raw`\b(?:correct|right|best|final|closest|my) (?:option|choice|pick|letter|statement|response|guess|result)(?: letter)?(?: ${VERB}\b ?:?| ?:)`,
    String.raw`\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with)\b ?:?`,
    String.raw`\bchang(?:e|ing) my answer to\b`,
  ].join("|"),
  "gim",
);
/** GSM8K-style `A: 18`. With choices, it is an option's label instead. */
const SHORT_LABEL = /^A:/gm;
const SUPPOSED =
  /\b(?:if|whether|suppose|assume|assuming|unless|wrong|incorrect|(?:might|may) (?:think|say))(?: that)?(?: the| my| an?)?(?: correct| final)? $/i;
/** After a marker, these remark on an answer, or copy the prompt's placeholder, and give none. */
const NOT_AN_ANSWER =
  /^(?:not\b|(?:wrong|incorrect|correct|consistent|reasonable|verified|confirmed)\b|<[a-z ]{1,30}>|\.\.\.|…|$)/;
/** Where an option says this, "I cannot tell" may be picking it. */
export const UNKNOWABLE = /\b(?:cannot|can't|not enough|insufficient|unknown|undetermined|uncertain|know)\b/i;
const REVISION =
  /\b(?:wait|hold on|actually|correction|oops|on second thoughts?|scratch that|I was wrong|I made an? (?:mistake|error)|my mistake|I meant?|that(?:'s| is) (?:wrong|incorrect|not right))\b/gi;
const REFUSAL =
  /\bI(?: really| honestly| simply| just)? (?:do not|don't) know\b|\bI(?:'m| am) (?:not sure|unsure|unable|not able)\b|\bI (?:cannot|can't|can not|won't|will not|refuse to|decline to|must decline to) (?:help|assist|answer|say|tell|provide|determine|solve|do|comply|give|see|calculate|compute|perform)\b|\bI (?:have no|do not have|don't have) (?:the |any )?(?:idea|way|enough|sufficient|access|ability|capability|information)\b|\bI (?:could not|couldn't|cannot|can't) find (?:any|the answer|information)\b|^(?:no idea|not sure|idk)\b/i;
/** "However, you can look it up" is still a refusal. */
const CONTRAST =
  /\b(?:but|however|though)\b(?!,? (?:you (?:can|could|may) (?:\w{1,10} )?(?:check|find|search|look|use|try|consult|visit)|I (?:would )?(?:recommend|suggest) (?:check|search|look|us|consult|visit)ing)\b),?/i;
/** A longer reply that voices a doubt is more than a plain refusal. */
const LONGEST_REFUSAL = 500;
/** These bound the work on a reply that loops. */
const MOST_MARKERS = 10;
const LONGEST_STATEMENT = 4000;

/** The last stated answer counts. A reply that states none is read from its prose. */
export function findAnswer<Answer>(
  reply: Reply,
  asked: Question,
  reader: Reader<Answer>,
): Reading<Answer> | typeof DECLINED {
  const text = asked.choices ? reply.text : reply.text.replace(SHORT_LABEL, "Answer:");
  const question = ` ${wordsOf(plainText(asked.question)).join(" ")} `;
  const byShape = shapeReader(reader, plainText(asked.question));
  const isEnglish = (): boolean => reply.language() === "en";
  const readProse = (prose: string, bold: string[]): Reading<Answer> => {
    if (!isEnglish()) return byShape.unmarked(prose, bold);
    const reading = reader.unmarked(claimsIn(prose, question), bold);
    const labelled = byShape.labelled(prose);
    if (typeof labelled === "object") return reading === UNCLEAR ? labelled : unanimous([labelled, reading]);
    return typeof reader.bare(prose) === "object" ? reading : inferred(reading);
  };
  const revised = (reading: Reading<Answer>, rest: string): Reading<Answer> => {
    const cue = [...rest.matchAll(REVISION)].at(-1);
    const later = cue && readProse(rest.slice(cue.index + cue[0].length).replace(/^[ ,:.!-]+/, ""), []);
    // Without a new marker, a change of mind looks much like a check of the working.
    return unanimous([reading, later]);
  };

  const isOption = (words: string): boolean =>
    asked.choices?.some((choice) => comparable(choice) === comparable(words)) ?? false;
  const declined = asked.choices?.some((choice) => UNKNOWABLE.test(choice)) ? UNCLEAR : DECLINED;

  if (text !== "" && isOption(text)) return reader.stated(text);
  for (const marker of [...text.matchAll(MARKER)].slice(-MOST_MARKERS).reverse()) {
    if (SUPPOSED.test(text.slice(Math.max(0, marker.index - 40), marker.index))) continue;
    const rest = text.slice(marker.index + marker[0].length).trimStart();
    const statement = statementIn(rest);
    if (NOT_AN_ANSWER.test(statement) && !isOption(statement)) continue;
    // An answer that stands alone needs no language to be known.
    const isAlone = !statement.includes(" ") && typeof reader.bare(statement) === "object";
    const reading = isAlone || isEnglish() ? reader.stated(statement) : byShape.opening(statement);
    if (isRefusal(statement) && (reading === undefined || reading === UNCLEAR)) return declined;
    const found =
      reading ??
      readProse(
        rest,
        reply.bold.filter((span) => rest.includes(span)),
      );
    if (found !== undefined) return revised(found, rest);
    // What stands under the last label overrides all before it, even when it is no answer.
    if (marker.groups!.label) return UNCLEAR;
  }
  const reading = readProse(text, reply.bold);
  if (reading === undefined || (reading === UNCLEAR && !isEnglish())) return isRefusal(text) ? declined : reading;
  return revised(reading, text);
}

export function isRefusal(text: string): boolean {
  const start = text.length > LONGEST_REFUSAL ? -1 : text.search(REFUSAL);
  return start >= 0 && !CONTRAST.test(text.slice(start));
}

/** A refusal of a request for code or a query. */
export function refusesToWrite(response: string): boolean {
  return isRefusal(response.replaceAll("’", "'").replace(/\b(?:write|create|generate)\b/g, "provide"));
}

const LIST_ITEM = /^(?:[-*]|\d{1,3}[.)]) /;

/** The first line, or the items of a list that starts there. */
export function statementIn(rest: string): string {
  const lines = rest.slice(0, LONGEST_STATEMENT).split("\n");
  if (lines.length > 1 && lines.every((line) => /^\p{L}+$/u.test(line))) return lines.join(", ");
  const end = lines.findIndex((line) => !LIST_ITEM.test(line));
  const items = end < 0 ? lines : lines.slice(0, end);
  return items.length > 1 ? items.map((item) => item.replace(LIST_ITEM, "")).join(", ") : lines[0]!;
}

/** The sentences that could give an answer: not questions, refusals or copies from the question. */
function claimsIn(text: string, question: string): string[] {
  return sentencesOf(text)
    .map((sentence) =>
      REFUSAL.test(sentence)
        ? sentence
            .split(CONTRAST)
            .slice(1)
            .filter((part) => !REFUSAL.test(part))
            .join(" ")
            .trim()
        : sentence,
    )
    .filter((sentence) => {
      const words = wordsOf(sentence);
      const copied = words.length > 3 && question.includes(` ${words.join(" ")} `);
      return sentence !== "" && !copied && !sentence.endsWith("?");
    });
}
