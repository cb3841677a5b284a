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

/** The ISO 639-1 code of a text's language, when that is clear. */
export const languageOf = rememberingLast((text: string): string | undefined => {
  const prose =
    text
      .slice(0, 400)
      .match(/(?<![\\\p{L}])[\p{L}\p{M}]{2,}/gu)
      ?.join(" ") ?? "";
  if (Buffer.byteLength(prose) < MIN_LETTERS) return undefined;
  detector ??= loadDetector();
  const result = detector.detect(prose);
  return result.isReliable() ? result.language : undefined;
});

export function languageName(code: string): string {
  return names.of(code) ?? code;
}
