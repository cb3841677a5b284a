import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText, tidy } from "./markup.ts";

const marks = ["**", "_", "`", "<b>", "# ", "> ", "• ", "$", "^{2}", "\\times", "{,}", "½", "²", "’", "\t", "\r", " "];
const text = fc
  .array(fc.oneof(fc.constantFrom("a", "1", "000", " ", ": "), fc.constantFrom(...marks)), { maxLength: 5 })
  .map((parts) => parts.join(""));

test("a text reads the same whether or not a later line has marks", () => {
  fc.assert(
    fc.property(text, (each) => {
      expect(tidy(each)).toBe(tidy(`${each}\n`));
      expect(plainText(each)).toBe(plainText(`${each}\n$`));
    }),
    { numRuns: 3000, seed: 1 },
  );
});
