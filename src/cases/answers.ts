import { InputError } from "../input/input-error.ts";
import { isAnswerColumn, plainName } from "./columns.ts";
import { isBlank, isRecord, isTextList, textOf, unpacked } from "./values.ts";

/** Names that a system's own JSON is as likely to have as a wrapper is. */
const OWN_FIELDS = ["label", "target", "correct", "solution", "a"];

/** GSM8K's answers are worked solutions that end in "#### 1,080". */
function withoutWorking(answer: string): string {
  return /(?:^|\s)#### *(-?[\d,]*\.?\d+)\s*$/.exec(answer)?.[1]?.replaceAll(",", "") ?? answer;
}

/** What an object that only wraps the answer holds. Any other value is returned as it is. */
function unwrapped(field: unknown): unknown {
  const value = unpacked(field);
  if (!isRecord(value)) return field;
  const names = Object.keys(value);
  // SQuAD's spans, and TriviaQA's names.
  if ("text" in value && names.every((name) => /^(text|(answer_?|span_?)?(start|end)s?|answer_\w+)$/i.test(name))) {
    if (Array.isArray(value.text) || names.some((name) => /^answer/i.test(name))) return value.text;
  }
  if (isTextList(value.aliases) && "normalized_value" in value) return [...new Set([value.value, ...value.aliases])];
  const [only = ""] = names;
  const isWrapper = names.length === 1 && isAnswerColumn(only, []) && !OWN_FIELDS.includes(plainName(only));
  const isPlain = typeof value[only] !== "object" || (/s$/.test(only) && isTextList(value[only]));
  return isWrapper && isPlain ? value[only] : field;
}

/**
 * Under "answer", the text ["a", "b"] is one answer that is a list. Under "reference" or "answers" it is two.
 * An object becomes its JSON text. In a row that states its kind as json, no object is taken for a wrapper.
 */
export function answersIn(field: unknown, column: string, isJson = false): string[] {
  const mayListSeveral = /^reference$|s$/.test(plainName(column));
  const list = unpacked(field);
  const isListed = mayListSeveral && Array.isArray(list) && (isTextList(list) || list.every(isRecord));
  const value = isListed ? list : field;
  const open = (entry: unknown): unknown =>
    isJson || (Array.isArray(value) && !isRecord(entry)) ? entry : unwrapped(entry);
  const entries = [value].flat().flatMap(open);
  if (!mayListSeveral && entries.length > 1 && entries.some(isRecord)) {
    throw new InputError(
      `"${column}" is a list of objects. If any one of them is right, name the field "reference". ` +
        'If the whole list is the answer, put it in an object, such as {"items": […]}.',
    );
  }
  return entries
    .filter((entry) => !isBlank(entry))
    .map((entry) => (isRecord(entry) ? JSON.stringify(entry) : withoutWorking(textOf(entry, "the answer"))));
}
