// Probes a function from a program, and then holds a mended version to what was found: npx tsx examples/api.ts
import { check, InputError, type ModelFunction, probe, type TaskFamily } from "weakspot";

const reverse: TaskFamily = {
  name: "reverse",
  params: { length: { min: 2, max: 16 } },
  render({ length }, random) {
    const letters = Array.from({ length: Number(length) }, () => "bcdfghjklm"[Math.floor(10 * random())]);
    return { question: `Reverse "${letters.join("")}".`, answer: letters.reverse().join("") };
  },
};

/** Stands in for a model that loses what lies past `memory` letters. */
function reverser(memory: number): ModelFunction {
  return ({ messages }) => {
    const word = /"(\w+)"/.exec(messages.at(-1)?.content ?? "")?.[1] ?? "";
    return `Answer: ${[...word.slice(0, memory)].reverse().join("")}`;
  };
}

try {
  const found = await probe({ target: reverser(10), tasks: [reverse], embedder: "lexical", budget: 40 });
  for (const { title, status } of found.modes) console.log(`${status}: ${title}`);
  const { gate } = await check({ files: found.run, target: reverser(100) });
  console.log(`The mended version: gate ${gate?.result}`);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
