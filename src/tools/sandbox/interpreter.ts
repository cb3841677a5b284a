/** The thread of a sandbox process that runs Python, in a new context for each task. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { constants, createContext, Script } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";
import type { PythonResult } from "../python.ts";
import { type Guest, installGuest } from "./guest.ts";
import { HARNESS } from "./harness.ts";
import type { Finished, Progress, Ready, Setup, Task } from "./messages.ts";

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const LONGEST_ERROR = 1500;
const FAILURE = /^(error|memory|output-limit|unsupported):(.*)$/s;

if (process.permission.has("fs.write") || process.permission.has("child")) throw new Error("Permissions are not on.");

const setup = workerData as Setup;
const read = (name: string): Buffer => readFileSync(join(setup.pyodideFolder, name));
const send = (message: Ready | Progress | Finished): void => parentPort!.postMessage(message);

const stdlib = read("python_stdlib.zip");
const lock = JSON.parse(read("pyodide-lock.json").toString()) as {
  info: object;
  packages: Record<string, { imports: string[] }>;
};
// Contexts share the compiled code. Frozen and with no prototype, it holds no state and leads to nothing.
const compiled = Object.freeze(Object.setPrototypeOf(new WebAssembly.Module(read("pyodide.asm.wasm")), null));
const guestScript = new Script(`"use strict"; (${installGuest})`);
const pyodideScripts = [
  `globalThis.lockFile = ${JSON.stringify({ info: lock.info, packages: {} })}`,
  read("pyodide.asm.js").toString(),
  read("pyodide.js").toString(),
].map((source) => new Script(source));

function newGuest(): Guest {
  const context = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false } });
  const guest = (guestScript.runInContext(context) as typeof installGuest)(compiled);
  for (const script of pyodideScripts) script.runInContext(context);
  guest.allocate("stdlib", stdlib.length).set(stdlib);
  return guest;
}

async function makeSnapshot(): Promise<Uint8Array> {
  const catalogue = Object.values(lock.packages).flatMap(({ imports }) => imports);
  return new Uint8Array(await newGuest().makeSnapshot(`CATALOGUE = ${JSON.stringify(catalogue.join(" "))}${HARNESS}`));
}

/** Once the job has begun, nothing but a string is taken from its context. */
function textFrom(call: () => unknown, otherwise: string): string {
  try {
    const value = call();
    return typeof value === "string" ? value : otherwise;
  } catch {
    return otherwise;
  }
}

async function run({ code, tests, outputBytes }: Task, snapshot: Uint8Array): Promise<PythonResult> {
  const { allocate, restore, step, output } = newGuest();
  allocate("snapshot", snapshot.length).set(snapshot);
  await restore(JSON.stringify([code, ...tests]), outputBytes);
  const printed = (): string => textFrom(output, "").slice(0, outputBytes);

  for (let index = 0; index <= tests.length; index++) {
    send({ running: index === 0 ? "code" : index - 1 });
    const report = textFrom(() => step(index), "crashed");
    if (report === "") continue;
    const [, status = "error", error = "The code crashed Python."] = FAILURE.exec(report) ?? [];
    return {
      status: status as PythonResult["status"],
      output: printed(),
      error: error.slice(-LONGEST_ERROR),
      ...(index > 0 && { failedTest: index - 1 }),
    };
  }
  return { status: "ok", output: printed() };
}

const snapshot = setup.snapshot ?? (await makeSnapshot());
// A promise that a job leaves rejected is its own affair.
process.on("unhandledRejection", () => {});
parentPort!.on("message", (task: Task) => {
  run(task, snapshot).then(
    // Waiting a turn keeps callbacks that the job left behind on its own clock.
    (result) => setImmediate(() => send({ result })),
    (error: Error) =>
      setImmediate(() => {
        throw new Error(`Python could not be restored: ${error.message}`);
      }),
  );
});
send(setup.snapshot ? {} : { snapshot });
