import { type Case, fullQuestion } from "../cases/case.ts";

const NEGATION = /\b(?:not|no|never|none|neither|nor|cannot|except|least|false|without)\b|n't\b/i;
const LENGTHS = [25, 50, 100, 200, 400];
const DIGIT_RUNS = [1, 2, 3, 4, 5, 6];
const LONGEST_VALUE = 40;

/** Words that say nothing of a topic. Negations are absent on purpose: they are a weak spot of their own. */
export const FILLER = new Set(
  `the and are was were for from with that this these those what which who how many much does did has have had its
   following about than then there into will would can could you your please one question
   a an to of in on at as by be is it or`.split(/\s+/),
);

const withWord = (word: string): string => `questions with "${word}"`;
const VAGUE = new Set([...FILLER].map(withWord));

/** Such a trait more often goes along with a cause than is one. */
export function isVague(trait: string): boolean {
  return VAGUE.has(trait);
}

/** Readable features of a row. Where several fit the failures equally well, the earliest is the best explanation. */
export function traitsOf(testCase: Case): string[] {
  const { id, question, kind, reference, metadata = {} } = testCase;
  const words = question.toLowerCase().match(/\p{L}+(?:'\p{L}+)?|[%$€£^*/+=<>#]/gu) ?? [];
  const longestNumber = (question.match(/\d+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
  // Rows without ids are numbered after their file, so this tells one file of a folder from the others.
  const series = /^(.+)-\d+$/.exec(id)?.[1];
  return [
    ...Object.entries(metadata)
      .filter(([, value]) => typeof value !== "object" && value !== "" && String(value).length <= LONGEST_VALUE)
      .map(([name, value]) => `rows with ${name} = ${value}`),
    ...(series ? [`rows from ${series}`] : []),
    ...[...new Set(words)].sort((a, b) => b.length - a.length).map(withWord),
    ...(NEGATION.test(question) ? ["questions with a negation"] : []),
    ...(fullQuestion(testCase).includes("%") ? ["cases with a percentage"] : []),
    ...DIGIT_RUNS.filter((digits) => longestNumber >= digits).map((digits) =>
      digits === 1 ? "questions with a number" : `questions with a number of ${digits} or more digits`,
    ),
    ...LENGTHS.filter((length) => words.length > length).map((length) => `questions of over ${length} words`),
    ...(kind === "choice" || kind === "boolean" ? [`rows whose right answer is ${reference[0]}`] : []),
    `rows of the kind ${kind}`,
  ];
}
