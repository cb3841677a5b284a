import fc from "fast-check";
import { expect, test } from "vitest";
import { promptChunks, reusableChunks } from "./prompt-chunks.ts";

const tokens = fc.array(fc.nat(20), { minLength: 1, maxLength: 400, size: "max" });
const isEnd = (token) => token === 0;

test("prompts with a shared start reuse nearly all of it, and nothing else", () =>
  fc.assert(
    fc.property(tokens, tokens, tokens, (start, oneEnd, otherEnd) => {
      const earlier = promptChunks([...start, ...oneEnd], isEnd);
      const chunks = promptChunks([...start, ...otherEnd], isEnd);
      const reused = reusableChunks(earlier, chunks);
      expect([...earlier.slice(0, reused), ...chunks.slice(reused)].flat()).toEqual([...start, ...otherEnd]);
      expect(chunks.slice(0, reused).flat().length).toBeGreaterThan(start.length - 76);
      expect(chunks.slice(reused).flat()).not.toEqual([]);
    }),
  ));
