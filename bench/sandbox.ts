/** npm run build && npm run bench:sandbox. Memory is read with `ps`, so it needs Linux or macOS. */
import { execFileSync } from "node:child_process";
import type { PythonJob } from "../src/tools/python.ts";
import { openSandbox } from "../src/tools/sandbox/index.ts";

const CALLS = 20;
const python = openSandbox({ processes: 1 });
const job: PythonJob = { code: "def add(a, b): return a + b", tests: ["assert add(1, 2) == 3"] };

async function measure(label: string, times: number): Promise<void> {
  const start = performance.now();
  for (let call = 0; call < times; call++) {
    const { status } = await python.run(job);
    if (status !== "ok") throw new Error(`The job ended as ${status}.`);
  }
  console.log(`${label}: ${((performance.now() - start) / times).toFixed(0)} ms`);
}

await measure("first call", 1);
await measure("later call", CALLS);
for (const line of execFileSync("ps", ["-Aww", "-o", "ppid=,rss=,args="], { encoding: "utf8" }).split("\n")) {
  const [parent, kilobytes] = line.trim().split(/\s+/).map(Number);
  if (parent === process.pid && line.includes("watchdog")) console.log(`memory: ${Math.round(kilobytes! / 1024)} MB`);
}
await python.run({ code: "while True: pass", timeoutMs: 100 });
await measure("call after a timeout", 1);
await python.close();
