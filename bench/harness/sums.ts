/** The benchmark's questions, and the rule by which its provider gets some of them wrong. */

export interface Sum {
  question: string;
  answer: string;
}

export const CONCURRENCY = 32;
export const MODEL = "gpt-4o-mini";

export function sums(count: number): Sum[] {
  return Array.from({ length: count }, (_, index) => {
    const [first, second] = [1000 + index, 100 + ((index * 37) % 800)];
    return { question: `What is ${first} + ${second}? Reply with the number.`, answer: String(first + second) };
  });
}

/** Wrong when the second number is above 820, which is about a tenth of the time. */
export function replyTo(prompt: string): string | undefined {
  const [, first, second] = /What is (\d+) \+ (\d+)\?/.exec(prompt)?.map(Number) ?? [];
  return first === undefined ? undefined : String(first + second! + (second! > 820 ? 1 : 0));
}

export function wrongAmong(cases: Sum[]): number {
  return cases.filter(({ question, answer }) => replyTo(question) !== answer).length;
}

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
