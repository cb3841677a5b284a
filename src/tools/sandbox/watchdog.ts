/** The main thread of a sandbox process. It stays free to watch the clock, the memory and its parent. */
import { Worker } from "node:worker_threads";
import { jobClock } from "./job-clock.ts";
import type { Finished, Progress, Ready, Setup, Task } from "./messages.ts";

const MEGABYTE = 2 ** 20;
const CHECK_EVERY_MS = 20;
/** A process that has grown to this is replaced. */
const SPENT_MB = 900;
/** Python calls that pass through C, as with `lru_cache`, use this stack. */
const STACK_MB = 64;

const residentMb = (): number => process.memoryUsage.rss() / MEGABYTE;
const die = (): void => void process.kill(process.pid, "SIGKILL");
const send = (message: Ready | Finished): void => void process.send!(message);

let task: Task;
let running: Progress["running"];
let timer: NodeJS.Timeout | undefined;

function finish(finished: Finished): void {
  clearInterval(timer);
  send(finished);
}

function stop(status: "timeout" | "memory"): void {
  finish({ result: { status, output: "", ...(running !== "code" && { failedTest: running }) }, spent: true });
}

function watch(): void {
  const before = { time: performance.now(), cpu: process.cpuUsage(), memory: residentMb() };
  const timeUsed = jobClock();
  timer = setInterval(() => {
    const { user, system } = process.cpuUsage(before.cpu);
    const used = timeUsed(performance.now() - before.time, (user + system) / 1000);
    if (residentMb() - before.memory > task.memoryMb) stop("memory");
    else if (used > task.timeoutMs) stop("timeout");
  }, CHECK_EVERY_MS);
}

process.on("disconnect", die);
process.once("message", (setup: Setup) => {
  const interpreter = new Worker(new URL("./interpreter.js", import.meta.url), {
    workerData: setup,
    resourceLimits: { stackSizeMb: STACK_MB },
  });
  interpreter.on("error", (error) => process.stderr.write(error.message));
  interpreter.on("exit", () => process.stderr.write("\n", die));
  interpreter.on("message", (message: Ready | Progress | Finished) => {
    if ("running" in message) {
      running = message.running;
      if (running === "code") watch();
    } else if ("result" in message) finish({ ...message, spent: residentMb() > SPENT_MB });
    else send(message);
  });
  process.on("message", (next: Task) => {
    task = next;
    interpreter.postMessage(next);
  });
});
