import { readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { ZodError, z } from "zod";
import { InputError, messageOf } from "../src/input/input-error.ts";
import { readText } from "../src/input/text-file.ts";
import type { Check, Subject } from "./subject.ts";

/** Checks every reference file under `folder`, printing a line per check. True if some ran and none failed. */
export async function checkFolder(
  folder: string,
  subjects: readonly Subject[],
  print: (line: string) => void,
): Promise<boolean> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${folder}: there is no such folder. Name the folder that holds the reference files.`);
  }
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !/\.md$/i.test(file) && !file.split(sep).some((part) => part.startsWith(".")))
    .filter((file) => !statSync(join(folder, file), { throwIfNoEntry: false })?.isDirectory())
    .sort();
  let [passed, failed] = [0, 0];
  const fail = (what: string, error: unknown): void => {
    failed++;
    const reason =
      error instanceof ZodError ? z.prettifyError(new ZodError(error.issues.slice(0, 1))) : messageOf(error);
    print(`FAIL ${what}: ${reason.replace(/\s+/g, " ")}`);
  };
  for (const file of files) {
    let checks: Check[] | undefined;
    try {
      checks = checksIn(resolve(folder, file), subjects);
    } catch (error) {
      fail(file, error);
      continue;
    }
    if (!checks) print(`not checked ${file}: no subject reads this format`);
    for (const check of checks ?? []) {
      try {
        print(`ok   ${file}: ${check.name}: ${await check.run()}`);
        passed++;
      } catch (error) {
        fail(`${file}: ${check.name}`, error);
      }
    }
  }
  if (passed + failed === 0)
    print(`No check ran: ${folder} has no file for ${subjects.map(({ name }) => name).join(", ")}.`);
  print(`${passed} passed, ${failed} failed`);
  return passed > 0 && failed === 0;
}

function checksIn(path: string, subjects: readonly Subject[]): Check[] | undefined {
  if (!/\.json$/i.test(path)) return undefined;
  const content: unknown = JSON.parse(readText(path));
  const checks = subjects.find((subject) => subject.recognises(content))?.checks(content);
  if (checks?.length === 0) throw new Error("the file holds nothing to check");
  return checks;
}
