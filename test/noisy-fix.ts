import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyze, fix, type ModelFunction } from "../src/index.ts";
import { randomStream } from "../src/numeric/random.ts";

// A synthetic target. It fails 45% of the "hard" rows and 10% of the others, anew at each call.

const isHard = (number: number) => number % 5 === 0;

export const PROMPTS = {
  useless: Array.from({ length: 10 }, (_, index) => `Do well, in way ${index}.`),
  helpful: "MEND the hard rows.",
  harmful: "MEND the hard rows, and BREAK the others.",
};

export function noisyTarget(seed: number): ModelFunction {
  const random = randomStream(seed, "noisy target");
  return ({ messages }) => {
    const system = messages[0]!.role === "system" ? messages[0]!.content : "";
    const number = Number(/\d+/.exec(messages.at(-1)!.content)![0]);
    const rate = isHard(number) ? (system.includes("MEND") ? 0.1 : 0.45) : system.includes("BREAK") ? 0.3 : 0.1;
    return `Answer: ${random() < rate ? -1 : number}`;
  };
}

/** An analysis of 2,000 of its results, whose one mode is the hard rows. */
export async function noisyAnalysis(folder: string, row = (_number: number): object => ({})) {
  const random = randomStream("noisy results");
  const rows = Array.from({ length: 2000 }, (_, number) => ({
    id: `row-${number}`,
    question: `Say ${number}.`,
    answer: number,
    level: isHard(number) ? "hard" : "easy",
    correct: random() >= (isHard(number) ? 0.45 : 0.1),
    ...row(number),
  }));
  const file = join(folder, "results.jsonl");
  writeFileSync(file, rows.map((each) => JSON.stringify(each)).join("\n"));
  return (await analyze({ files: file, embedder: "lexical", out: join(folder, "analysis") })).run;
}

export function promptFiles(folder: string, prompts: string[]) {
  return prompts.map((text, index) => {
    const file = join(folder, `try-${index}.txt`);
    writeFileSync(file, text);
    return file;
  });
}

export function noisyFix(folder: string, run: string, prompts: string[], seed: number, options = {}) {
  const out = join(folder, `fix-${seed}`);
  return fix({ run, target: noisyTarget(seed), try: promptFiles(folder, prompts), seed, out, ...options });
}
