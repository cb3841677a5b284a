import { createHash } from "node:crypto";

const PLACES = ["meadow", "glacier", "orchard", "market", "library"];
let written = 0;

function copyCase(place, prompt) {
  const word = `w${createHash("sha256").update(`${written++} ${prompt}`).digest("hex").slice(0, 6)}`;
  const scene = place === "glacier" ? "on the cold blue ice of the glacier" : `at the ${place}`;
  return { question: `Copy the word seen ${scene}: [${word}]`, answer: word };
}

function write(messages) {
  const prompt = messages[1].content;
  if (prompt.includes("Write a pair"))
    return { with: copyCase("glacier", prompt), without: copyCase("meadow", prompt) };
  if (!prompt.includes("close variant")) {
    return copyCase(prompt.includes("shortest") ? "glacier" : PLACES[written % PLACES.length], prompt);
  }
  const variant = copyCase(PLACES.find((place) => prompt.includes(place)) ?? "meadow", prompt);
  // The tool's output is stored as the case's evidence.
  return messages.length === 2 ? { tool: "perturb", input: variant } : variant;
}

/** A scripted generator, which tells its jobs apart by the words of the prompts. */
export function generator({ messages }) {
  const [role, prompt] = messages.map(({ content }) => content);
  if (role.includes("You write")) return JSON.stringify(write(messages));
  if (role.includes("You solve")) {
    return JSON.stringify({ answerable: true, unique: true, answer: /\[(\w+)\]/.exec(prompt)?.[1] });
  }
  if (role.includes("You label")) {
    const texts = prompt.split("\n").flatMap((line) => (line.startsWith('{"n"') ? JSON.parse(line) : []));
    return JSON.stringify({ answers: texts.map(({ n, text }) => ({ n, has: text.includes("glacier") ? ["A"] : [] })) });
  }
  if (!prompt.includes("grouped together")) return "It writes a blank in place of the word.";
  return JSON.stringify({ title: "Words seen on a glacier", description: "It cannot copy a word seen on a glacier." });
}
