import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, messageOf } from "./input-error.ts";
import { readBytes } from "./text-file.ts";

/** The default export of a JavaScript file of the user's. `expected` shows what the file should hold. */
export async function importDefault(path: string, expected: string): Promise<unknown> {
  readBytes(path); // A missing file gets the same message as any other input.
  let exports: { default?: unknown };
  try {
    exports = await import(pathToFileURL(resolve(path)).href);
  } catch (error) {
    throw new InputError(`${path}: could not be loaded (${messageOf(error)}). Run "node ${path}" to see where.`);
  }
  if (exports.default === undefined) throw new InputError(`${path}: has no default export. Write: ${expected}`);
  return exports.default;
}

export async function importFunction<Signature>(path: string, expected: string): Promise<Signature> {
  const exported = await importDefault(path, expected);
  if (typeof exported !== "function") {
    throw new InputError(`${path}: the default export is not a function. Write: ${expected}`);
  }
  return exported as Signature;
}
