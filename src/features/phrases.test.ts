import fc from "fast-check";
import { expect, test } from "vitest";
import { randomStream } from "../numeric/random.ts";
import { nearnessBy, nearnessSlices } from "./nearness.ts";
import { phraseFeatures } from "./phrases.ts";
import { areNearlySame, withoutNearCopies } from "./repeats.ts";
import { matcherOf, ruleWording } from "./rule.ts";
import { QUESTION } from "./text.ts";

const asCase = (question, id = 0) => ({ id: `c${id}`, kind: "exact", question, reference: [] });
/** A word that no other text has. */
const own = (index) => `z${[...String(index)].map((digit) => "bcdfghjklm"[digit]).join("")}`;
const written = (...forms) =>
  forms.flatMap((form, kind) => Array.from({ length: 10 }, (_, n) => form(own(10 * kind + n), n)));

function namesIn(questions, tier) {
  const cases = questions.map(asCase);
  const cuts = phraseFeatures(QUESTION)
    .find((feature) => feature.tier === tier)
    .cuts(cases);
  return Object.fromEntries(cuts.map(({ condition, rows }) => [ruleWording([condition]), rows.length]));
}

test("a template is found at the start, at the end, in the middle and around a slot", () => {
  const questions = written(
    (word) => `Sort the following words: ${word}`,
    (word, n) => `${word}\nAnswer in ${n} words or fewer.`,
    (word) => `${word} is a claim that a careful reader must check against ${word}`,
    (word) => `I have ${word}. How many do I have?`,
    (word) => `Which of the following ${word}`,
  );
  expect(namesIn(questions, "template")).toEqual({
    'questions of the form "Sort the following words: …"': 10,
    'questions of the form "… Answer in # words or fewer."': 10,
    'questions of the form "… is a claim that a careful reader must check against …"': 10,
    'questions of the form "I have … . How many do I have?"': 10,
  });
  expect(namesIn(questions, "word")).toEqual({ 'questions with "words"': 20 });
});

test("questions that differ only in their options share a template", () => {
  const cases = written((word) => ({ ...asCase("Which statement is sarcastic?"), choices: [word, "none"] }));
  const [{ condition }] = phraseFeatures(QUESTION)[0].cuts(cases);
  expect(condition.example).toBe("Which statement is sarcastic?");
});

test("a template is found after an instruction that every question has", () => {
  const preamble =
    "You are a careful assistant who works for a small firm, and you always answer in plain words, as briefly as you can.";
  const questions = written(
    (word) => `${preamble} Translate this short product review from German into French: ${word}`,
    (word) => `${preamble} ${word}`,
  );
  const names = Object.entries(namesIn(questions, "template")).filter(([, size]) => size === 10);
  expect(names).toEqual([[expect.stringContaining("Translate this short product review"), 10]]);
});

test("one question asked many times is neither a template nor a phrase", () => {
  const questions = written(
    () => "Sort the following words: pear apple",
    (word) => word,
  );
  expect({ ...namesIn(questions, "template"), ...namesIn(questions, "word") }).toEqual({});
});

test("a request is one template, whatever greeting stands before it", () => {
  const greeted = ["", "Hi, ", "Good morning. "].map((greeting) => (word) => `${greeting}Book a meeting with ${word}`);
  const questions = written(...greeted, (word) => `${word} left`);
  expect(namesIn(questions, "template")).toEqual({ 'questions of the form "… Book a meeting with …"': 30 });
});

test("of phrases with the same rows the longest is kept, and function words and signs name nothing", () => {
  const questions = written(
    (word, n) => `${word} the late fee of ${n}0 euros ${word}`,
    (word) => `${word} that = ${word} however ${word}`,
    (word) => `${word} not ${word}`,
    (word) => `${word} 申请退款 ${word}`,
  );
  expect(namesIn(questions, "word")).toEqual({
    'questions with "late fee of # euros"': 10,
    'questions with "申请退款"': 10,
  });
});

test("another language's function words count only where it is in use", () => {
  const questions = written(
    (word) => `${word} war ${word}`,
    (word) => word,
  );
  const german =
    "der die das den dem ein eine ich du er sie es wir ist sind hat und oder aber wenn wie was mit von zu für auf aus bei";
  expect(namesIn(questions, "word")).toEqual({ 'questions with "war"': 10 });
  expect(namesIn([...questions, german], "word")).toEqual({});
});

test("a stored rule on a word still matches function words and signs", () => {
  for (const word of ["that", "="])
    expect(matcherOf([{ feature: "word", oneOf: [word] }])(asCase("Is That = 3?"))).toBe(true);
});

test("stored templates and phrases select the rows that they were listed with", () => {
  const part = fc.constantFrom(
    "Sort these words now:",
    "a b c",
    "… ",
    "# 12",
    "3.5",
    "<s>",
    "İyi ΟΔΟΣ",
    "我想申请退款",
    "top-up",
    "don’t",
    "\n",
    "is the final answer here?",
    "🔥",
  );
  const question = fc.array(part, { maxLength: 6 }).map((parts) => parts.join(" "));
  const tiers = new Set();
  fc.assert(
    fc.property(fc.array(question, { minLength: 30, maxLength: 80 }), (questions) => {
      const cases = questions.map(asCase);
      for (const { feature, condition, rows } of phraseFeatures(QUESTION).flatMap((each) => each.cuts(cases))) {
        const isInside = matcherOf([JSON.parse(JSON.stringify(condition))]);
        expect([...cases.keys()].filter((row) => isInside(cases[row])).join()).toBe(rows.join());
        tiers.add(feature.tier);
      }
    }),
    { numRuns: 25, seed: 1, endOnFailure: true },
  );
  expect(tiers.size).toBe(2);
});

test("near copies are dropped as though every pair were compared", () => {
  const set = fc
    .array(fc.nat(39), { maxLength: 6 })
    .map((gaps) => [...Array(40).keys()].filter((n) => !gaps.includes(n)));
  fc.assert(
    fc.property(fc.array(set), (sets) => {
      const kept = [];
      for (const each of sets) if (!kept.some((other) => areNearlySame(each, other))) kept.push(each);
      expect(withoutNearCopies(sets, (each) => each)).toEqual(kept);
    }),
    { seed: 1 },
  );
});

test("topics by embeddings keep to one kind, have an example, and match as stored", async () => {
  const random = randomStream("vectors");
  const kinds = ["refund", "parcel", "password"];
  const cases = Array.from({ length: 150 }, (_, n) => asCase(`${kinds[n % 3]} ${own(n)}`, n));
  const vectors = new Map(
    cases
      .slice(3)
      .map((each, n) => [each, Float32Array.from(kinds, (_, axis) => Number(axis === n % 3) + random() / 10)]),
  );
  const vectorOf = (each) => vectors.get(each);
  const nearness = nearnessBy(vectorOf, (id) => cases.find((each) => each.id === id));
  const cuts = await nearnessSlices(cases, vectorOf, random);
  expect(cuts.length).toBeGreaterThanOrEqual(3);
  for (const { condition, rows } of cuts) {
    const isInside = matcherOf([JSON.parse(JSON.stringify(condition))], nearness);
    expect([...cases.keys()].filter((row) => isInside(cases[row])).join()).toBe(rows.join());
    expect(new Set(rows.map((row) => row % 3)).size).toBe(1);
    const kind = kinds[rows[0] % 3];
    expect(ruleWording([condition])).toContain(`questions on the topic of "${kind}" (such as "${kind} z`);
  }
});
