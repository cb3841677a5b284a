import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt, excerptAmong } from "./excerpt.ts";

const PASSAGE = "The river rose in the night, and the town woke to find its bridge gone. ".repeat(8);

test("a long reply keeps its answer", () => {
  expect(excerpt(`First, ${PASSAGE}Answer: 42`)).toMatch(/^First, .* … .*Answer: 42$/);
  expect(excerpt("Answer: 42")).toBe("Answer: 42");
});

test("texts that share a passage show what differs, wherever that is", () => {
  for (let at = 0; at <= PASSAGE.length; at++) {
    const words = ["Who?", "Why?", "When?"];
    const texts = words.map((word) => PASSAGE.slice(0, at) + word + PASSAGE.slice(at));
    for (const [index, text] of texts.entries())
      expect(excerptAmong(text, texts), `${at}`).not.toBe(excerptAmong(texts[(index + 1) % 3]!, texts));
  }
});

test("an excerpt splits no word or number", () => {
  const words = Array.from({ length: 100 }, (_, n) => `${1000 + 37 * n}`);
  for (let focus = 0; focus < 500; focus++) {
    const shown = excerpt(words.join(" "), 100, focus).split(/[ …]+/).filter(Boolean);
    expect(words).toEqual(expect.arrayContaining(shown));
  }
});

test("an excerpt is short, and splits no character", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", " ", "😀"), maxLength: 400, size: "max" });
  fc.assert(
    fc.property(texts, fc.nat(600), (text, focus) => {
      const shown = excerpt(text, 100, focus);
      expect(shown.length).toBeLessThanOrEqual(140);
      expect(shown).not.toMatch(/\p{Cs}/u);
    }),
    { seed: 1 },
  );
});
