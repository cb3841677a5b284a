import { expect, test } from "vitest";
import type { Case } from "../cases/case.ts";
import { checkTemplate, targetMessages } from "./target-prompt.ts";

const asked: Case = {
  id: "1",
  kind: "choice",
  question: "Is {{topic}} a $& placeholder?",
  choices: ["yes", "no"],
  reference: ["A"],
  metadata: { Topic: "syntax" },
};
const prompt = (template: string) => targetMessages(asked, { template }).at(-1)!.content;

test("a template gets no words of ours, and a value's own braces stay text", () => {
  expect(prompt("[{{ topic }}] {{question}}\n{{choices}}")).toBe(
    "[syntax] Is {{topic}} a $& placeholder?\nA. yes\nB. no",
  );
});

test("a template that does not place the options gets them with the question", () => {
  expect(prompt("Q: {{question}}")).toBe("Q: Is {{topic}} a $& placeholder?\nA. yes\nB. no");
});

test("the user's system prompt replaces a row's own", () => {
  const messages = targetMessages({ ...asked, messages: [{ role: "system", content: "theirs" }] }, { system: "mine" });
  expect(messages.filter(({ role }) => role === "system")).toEqual([{ role: "system", content: "mine" }]);
});

test("a misspelt or missing placeholder is refused with its line", () => {
  expect(() => checkTemplate("Hi\n{{qestion}}", "p.txt", [asked])).toThrow(/p\.txt:2: .*Did you mean "question"/);
  expect(() => checkTemplate("{{topic}}", "p.txt", [asked])).toThrow(/never shows the question/);
});
