// A stand-in for an assistant that answers from documents: weakspot probe --docs docs --target module:examples/docs-assistant.mjs …
// It reads the Markdown in the folder ASSISTANT_DOCS, and replies with the paragraph that shares the rarest words with the question.
// Like many real ones, it retrieves one passage only, drops tables, and is slow to say that it does not know.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.env.ASSISTANT_DOCS ?? "docs";
const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));

const paragraphs = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .sort()
  .flatMap((name) => readFileSync(join(folder, name), "utf8").split(/\n\s*\n|\n(?=- )/))
  .filter((text) => !/^[#|]/.test(text))
  .map((text) => ({ text: text.trim(), words: wordsOf(text) }));

const rarity = (word) => Math.log(paragraphs.length / (1 + paragraphs.filter(({ words }) => words.has(word)).length));

export default async ({ messages }) => {
  const asked = [...wordsOf(messages.at(-1).content)].map((word) => ({ word, weight: rarity(word) }));
  const weightOf = (some) => some.reduce((sum, { weight }) => sum + weight, 0);
  const [best] = paragraphs
    .map(({ text, words }) => ({ text, score: weightOf(asked.filter(({ word }) => words.has(word))) }))
    .sort((a, b) => b.score - a.score);
  return best?.score > weightOf(asked) / 4 ? best.text : "I could not find that in the documentation.";
};
