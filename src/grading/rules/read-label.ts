import { findAnswer, isRefusal } from "./find-answer.ts";
import { labelKey } from "./labels.ts";
import { plainText } from "./markup.ts";
import { inferred, type Question, type Reading, UNCLEAR, unanimous } from "./reading.ts";
import type { Reply } from "./reply.ts";
import { comparable, NEGATION, piecesOf, sentencesOf, trimCharacters } from "./wording.ts";

const SET_ASIDE = /\b(?:not|rather than|instead of)(?: an?)? ["']?$/i;
const DOUBTED =
  /\b(?:no|non|nothing|without|if|whether|either|or|unlike|except|maybe|perhaps|unlikely|hardly|far from|anything but)\b/i;
/** A label is given near the start or the end, and not inside an essay. */
const LONGEST_PROSE = 4000;

interface LabelSet {
  byKey: Map<string, string>;
  longestKey: number;
}
interface Mention {
  label: string;
  start: number;
  end: number;
}

const sets = new WeakMap<readonly string[], LabelSet>();

/** The one label that a reply names. `undefined`: it names none, or states something else as its answer. */
export function readLabel(reply: Reply, asked: Question, labels: readonly string[]): Reading<string> {
  const set = labelSet(labels);
  const whole = (text: string): Reading<string> => {
    const forms = [text, comparable(text), trimCharacters(text, ` "'([-`, ` "'.)]`)];
    const answer = forms.map((form) => set.byKey.get(labelKey(form))).find((label) => label !== undefined);
    return answer === undefined ? undefined : { answer };
  };
  /** "refund", "Category: refund" or "refund (the parcel was lost)". */
  const alone = (sentence: string): Reading<string> =>
    whole(sentence) ??
    whole(sentence.replace(/^[^:]{1,40}: ?/, "")) ??
    whole(sentence.split(/ \((?!or\b)| [-—] |,? (?:because|since)\b/)[0]!);

  const fields = unanimous(reply.unreadObjects.flatMap(Object.values).map((value) => whole(String(value))));
  if (reply.unreadObjects.length > 0 && fields !== undefined) return fields;
  const outright = whole(reply.text);
  if (outright) return outright;

  let statesAnother = false;
  const reading = findAnswer(reply, asked, {
    bare: whole,
    stated(statement) {
      const found = whole(statement) ?? alone(sentencesOf(statement)[0]!) ?? inProse([statement], set);
      statesAnother = found === undefined;
      return found ?? UNCLEAR;
    },
    unmarked: (sentences) => unanimous(sentences.map(alone)) ?? inProse(sentences, set),
  });
  const namesNone = (): boolean => reply.text.length <= LONGEST_PROSE && mentionsIn(reply.text, set).length === 0;
  if (statesAnother || (reading === UNCLEAR && namesNone())) return undefined;
  return typeof reading === "object" || reading === UNCLEAR ? reading : undefined;
}

function labelSet(labels: readonly string[]): LabelSet {
  let set = sets.get(labels);
  if (!set) {
    const byKey = new Map(labels.map((label) => [labelKey(plainText(label)), label]));
    set = { byKey, longestKey: [...byKey.keys()].reduce((longest, key) => Math.max(longest, key.length), 0) };
    sets.set(labels, set);
  }
  return set;
}

function inProse(sentences: string[], set: LabelSet): Reading<string> {
  if (sentences.join(" ").length > LONGEST_PROSE) return UNCLEAR;
  return inferred(unanimous(sentences.map((sentence) => inSentence(sentence, set))));
}

function inSentence(sentence: string, set: LabelSet): Reading<string> {
  const mentions = mentionsIn(sentence, set);
  if (mentions.length === 0) return undefined;
  const meant = mentions.filter(({ start }) => !SET_ASIDE.test(sentence.slice(0, start)));
  const first = meant[0];
  if (!first || meant.some(({ label }) => label !== first.label) || isRefusal(sentence)) return UNCLEAR;
  const before = sentence
    .slice(0, first.start)
    .split(/[;:]|\bbut\b/)
    .at(-1)!;
  const after = sentence.slice(first.end).split(/[,;:(]| (?:because|since|as|rather)\b/)[0]!;
  const isPartOfWord = /\p{L}[-_]$/u.test(before) || /^[-_]\p{L}/u.test(after);
  const around = `${before} ${after}`;
  return isPartOfWord || NEGATION.test(around) || DOUBTED.test(around) ? UNCLEAR : { answer: first.label };
}

/** The longest label at each place counts, so that "not spam" is not also "spam". */
function mentionsIn(sentence: string, { byKey, longestKey }: LabelSet): Mention[] {
  const pieces = piecesOf(sentence);
  const mentions: Mention[] = [];
  for (const [index, { index: start }] of pieces.entries()) {
    if (start < (mentions.at(-1)?.end ?? 0)) continue;
    let longest: Mention | undefined;
    for (const piece of pieces.slice(index, index + longestKey)) {
      const end = piece.index + piece[0].length;
      const key = labelKey(sentence.slice(start, end));
      if (key.length > longestKey + 1) break;
      // "a" in a sentence is the article.
      const label = /^[a-z]$/.test(sentence.slice(start, end)) ? undefined : byKey.get(key);
      if (label !== undefined) longest = { label, start, end };
    }
    if (longest) mentions.push(longest);
  }
  return mentions;
}
