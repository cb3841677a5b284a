import fc from "fast-check";
import { expect, test } from "vitest";
import { lexicalEmbedder } from "./lexical-embedder.ts";

test("any text gets a unit vector that does not depend on its batch", () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
      const [alone] = (await lexicalEmbedder().embed([text])).vectors;
      expect(alone).toHaveLength(384);
      expect(Math.hypot(...alone)).toBeCloseTo(1, 5);
      expect((await lexicalEmbedder().embed(["other", text])).vectors[1]).toEqual(alone);
    }),
    { examples: [[""], [" \n"]] },
  ));

test.each([
  ["Multiply 12 by 7", "multiplying 13 by 7", "Name the capital of Peru"],
  ["今天天气很好", "明天天气不好", "我喜欢吃苹果"],
  ["Сколько будет дважды два", "сколько будет трижды два", "Столица Франции"],
])("%s is nearer to its variant than to another topic", async (...texts) => {
  const [anchor, near, far] = (await lexicalEmbedder().embed(texts)).vectors;
  const similarity = (other) => anchor.reduce((sum, value, index) => sum + value * other[index], 0);
  expect(similarity(near)).toBeGreaterThan(similarity(far) + 0.2);
});
