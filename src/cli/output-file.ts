import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../input/input-error.ts";

/** Enough for an export's first line, whose outcome comes after a question that may be long. */
const OPENING_BYTES = 2 ** 23;

/** By the fields of an exported case, sample and episode. */
const EXPORTED_FIELDS = [
  ["phase", "outcome"],
  ["scenario", "state", "sample"],
  ["arm", "episode", "steps"],
];
const EXPORTED_HEADER = /^\uFEFF"(id","kind","question","choices"|scenario","phase"|arm","episode"),/;

function isExport(opening: string): boolean {
  const [line = ""] = opening.split("\n", 1);
  if (line.startsWith("{")) return EXPORTED_FIELDS.some((names) => names.every((name) => line.includes(`"${name}":`)));
  return EXPORTED_HEADER.test(line) || /^description: Cases from a Weakspot run$/m.test(opening);
}

/** What each flag writes, and how such a file is known by its opening. */
const KINDS = {
  html: {
    name: "a report page",
    fits: (opening) => /^<!doctype html>.{0,2048}<title>Weakspot<\/title>/is.test(opening),
  },
  junit: { name: "a JUnit report", fits: (opening) => /^\s*(<\?xml[^>]*>\s*)?<testsuites?\b/.test(opening) },
  markdown: { name: "the summary of a check", fits: (opening) => /^## Weakspot: (gate|check|error)\b/.test(opening) },
  out: { name: "an export", fits: isExport },
} satisfies Record<string, { name: string; fits(opening: string): boolean }>;

/** A path that was checked, and so may be written. */
export type OutputFile = string & { readonly isChecked: true };

/** Empty for a file that is missing or cannot be read, and for a device or a pipe. */
function openingOf(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return "";
    const bytes = Buffer.alloc(Math.min(stats.size, OPENING_BYTES));
    const handle = openSync(file, "r");
    const length = readSync(handle, bytes);
    closeSync(handle);
    return bytes.toString("utf8", 0, length);
  } catch {
    return "";
  }
}

/** These exist to be written to, whatever came before. */
function isForOutput(file: string): boolean {
  return /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(file) || file === process.env.GITHUB_STEP_SUMMARY;
}

/** A flag may replace a file of the kind that it writes, and no other. */
export function outputFile(flag: keyof typeof KINDS, file: string): OutputFile {
  const opening = isForOutput(file) ? "" : openingOf(file);
  const { name, fits } = KINDS[flag];
  if (opening.trim() === "" || fits(opening)) return file as OutputFile;
  throw new InputError(
    `${file}: this file is not ${name}, and --${flag} would overwrite it. Give another path, or delete the file first.`,
  );
}
