import { type Case, fullQuestion } from "../cases/case.ts";

const NEGATION = /\b(?:not|no|never|none|neither|nor|cannot|except|least|false|without)\b|n't\b/i;
const LENGTHS = [25, 50, 100, 200, 400];
const DIGIT_RUNS = [1, 2, 3, 4, 5, 6];
const LONGEST_VALUE = 40;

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
    ...[...new Set(words)].sort((a, b) => b.length - a.length).map((word) => `questions with "${word}"`),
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
