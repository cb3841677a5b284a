import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

import { rememberingLast } from "./remember.ts";

type Detector = typeof import("eld/extrasmall").eld;

/** Fewer letters than this tell too little. */
const MIN_LETTERS = 12;
const names = new Intl.DisplayNames("en", { type: "language" });
let detector: Detector | undefined;

/** Its tables take 60 MB, so it is loaded when first needed. That takes `require`, to which the package exports no path. */
function loadDetector(): Detector {
  const require = createRequire(import.meta.url);
  const places = require.resolve.paths("eld")!.map((folder) => join(folder, "eld/src/entries/static.extrasmall.js"));
  return require(places.find(existsSync)!).eld;
}

const detect = rememberingLast((text: string): ReturnType<Detector["detect"]> | undefined => {
  const prose =
    text
      .slice(0, 400)
      .match(/(?<![\\\p{L}])[\p{L}\p{M}]{2,}/gu)
      ?.join(" ") ?? "";
  if (Buffer.byteLength(prose) < MIN_LETTERS) return undefined;
  detector ??= loadDetector();
  return detector.detect(prose);
});

/** The ISO 639-1 code of a text's language, when that is clear. */
export function languageOf(text: string): string | undefined {
  const result = detect(text);
  return result?.isReliable() ? result.language : undefined;
}

/** The best guess at a text's language, clear or not. */
export function likeliestLanguage(text: string): string | undefined {
  return detect(text)?.language || undefined;
}

export function languageName(code: string): string {
  return names.of(code) ?? code;
}
