import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../../input/input-error.ts";

const OPENING_BYTES = 2048;
const PAGE_OPENING = /^<!doctype html>.*<title>Weakspot<\/title>/is;

/** Empty for a file that is missing or cannot be read, and for a device or a pipe. */
function openingOf(file: string): string {
  try {
    if (!statSync(file).isFile()) return "";
    const bytes = Buffer.alloc(OPENING_BYTES);
    const handle = openSync(file, "r");
    const length = readSync(handle, bytes);
    closeSync(handle);
    return bytes.toString("utf8", 0, length);
  } catch {
    return "";
  }
}

/** A page may replace an earlier page, and no other file. */
export function assertFreeForPage(file: string): void {
  const opening = openingOf(file);
  if (opening === "" || PAGE_OPENING.test(opening)) return;
  throw new InputError(
    `${file}: this file is not a report page, and --html would overwrite it. Give another path, such as report.html.`,
  );
}
