import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { rememberingLast } from "./remember.ts";

type Detector = typeof import("eld/extrasmall").eld;

/** Fewer letters than this tell too little. */
const MIN_LETTERS = 12;
const names = new Intl.DisplayNames("en", { type: "language" });
let detector: Detector | undefined;

/** The ISO 639-1 code of a text's language, when that is clear. */
export const languageOf = rememberingLast((text: string): string | undefined => {
  const prose =
    text
      .slice(0, 400)
      .match(/(?<![\\\p{L}])[\p{L}\p{M}]{2,}/gu)
      ?.join(" ") ?? "";
  if (Buffer.byteLength(prose) < MIN_LETTERS) return undefined;
  // Its tables take 60 MB, which only a search for modes needs.
  detector ??= createRequire(import.meta.url)(fileURLToPath(import.meta.resolve("eld/extrasmall"))).eld as Detector;
  const result = detector.detect(prose);
  return result.isReliable() ? result.language : undefined;
});

export function languageName(code: string): string {
  return names.of(code) ?? code;
}
