import fc from "fast-check";
import { expect, test } from "vitest";
import { separateReasoning } from "./reasoning.ts";
import { NO_USAGE } from "./usage.ts";

const separate = (text, reasoning) => separateReasoning({ text, reasoning, finish: "stop", usage: NO_USAGE });
const untagged = fc.string().filter((text) => !text.includes("<"));

test.each([
  ["<think>5?</think>\n\n4", "4", "5?", "stop"],
  ["5?\n</think>\n4", "4", "5?", "stop"],
  ["<think>5?</think>6?</think>4", "4", "5?\n\n6?", "stop"],
  ["So <Thinking>5?</Thinking>4", "So 4", "5?", "stop"],
  ["<think>\n\n</think>\n4", "4", undefined, "stop"],
  ["\n<think>5? Or", "", "5? Or", "length"],
  ["It is the <think> tag.", "It is the <think> tag.", undefined, "stop"],
])("%j", (given, text, reasoning, finish) => {
  expect(separate(given)).toEqual({ text, reasoning, finish, usage: NO_USAGE });
});

test("reasoning that was sent apart is kept, once", () => {
  expect(separate("<think>b</think>4", "a").reasoning).toBe("a\n\nb");
  expect(separate("<think>a</think>4", "a").reasoning).toBe("a");
});

test("an untagged reply is untouched, and a tagged one comes apart where it was joined", () => {
  fc.assert(
    fc.property(untagged, untagged, fc.constantFrom("<think>", ""), (thought, answer, opening) => {
      expect(separate(answer).text).toBe(answer);
      const { text, reasoning = "" } = separate(`${opening}${thought}</think>${answer}`);
      expect([text, reasoning]).toEqual([answer.trim(), thought.trim()]);
    }),
  );
});
