import { appendFileSync } from "node:fs";

function reply(prompt, isWeak) {
  const [a, b] = prompt.match(/\d+/g) ?? [];
  if (prompt.includes(" + ")) return Number(a) + Number(b) + (isWeak && a >= 7 ? 1 : 0);
  if (/ \* | times |crate/.test(prompt)) return a * b;

  const word = /\[(\w+)\]/.exec(prompt)?.[1];
  const isWrong = isWeak && (word?.startsWith("z") || prompt.includes("glacier"));
  const options = [...prompt.matchAll(/^\(?([A-D])[.)] (.*)$/gm)];
  if (options.length > 0) return options.find(([, , text]) => (text === word) !== isWrong)[1];
  return isWrong ? "blank" : word;
}

/** Wrong on sums that start with 7 or more, on anything about a glacier, and when the word to copy starts with z. */
export function weakTarget({ messages }) {
  const prompt = messages.at(-1).content;
  appendFileSync(new URL("asked.jsonl", import.meta.url), `${JSON.stringify(prompt)}\n`);
  return `Answer: ${reply(prompt, true)}`;
}

export function mendedTarget({ messages }) {
  return `Answer: ${reply(messages.at(-1).content, false)}`;
}
