// The least that a harness can do: ask each case with `fetch`, compare, and keep nothing.
import { readFileSync } from "node:fs";

const [file, model, concurrency] = process.argv.slice(2);
const lines = readFileSync(file, "utf8").trim().split("\n").values();
const counts = { passed: 0, failed: 0 };

async function work() {
  for (const line of lines) {
    const { question, answer } = JSON.parse(line);
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
      body: JSON.stringify({ model, messages: [{ role: "user", content: question }] }),
    });
    counts[(await response.json()).choices[0].message.content === answer ? "passed" : "failed"]++;
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));
console.log(JSON.stringify({ counts }));
