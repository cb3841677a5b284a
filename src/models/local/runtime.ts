import { availableParallelism, cpus } from "node:os";
import type { Llama } from "node-llama-cpp";
import { InputError, messageOf } from "../../input/input-error.ts";

const SAMPLE_MS = 250;

export interface Runtime {
  llama: Llama;
  /** The most threads worth using on an idle machine. */
  threads: number;
  /** The errors that llama.cpp has logged since this was last called. */
  takeErrors(): string[];
  /** Sets the number of threads to the cores that other processes leave free. */
  fitThreads(): void;
}

let shared: Promise<Runtime> | undefined;

/** One llama.cpp for the process, so that a target and a generator share its threads. */
export function loadRuntime(): Promise<Runtime> {
  shared ??= startRuntime();
  return shared;
}

async function startRuntime(): Promise<Runtime> {
  const errors: string[] = [];
  let llama: Llama;
  try {
    const { getLlama, LlamaLogLevel } = await import("node-llama-cpp");
    llama = await getLlama({
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_, message) => errors.push(message.trim()),
    });
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ERR_MODULE_NOT_FOUND";
    throw new InputError(
      `local: chat models need the package node-llama-cpp, which ${isMissing ? "is not installed" : `could not start (${messageOf(error)})`}. Install it beside weakspot with "npm install --ignore-scripts node-llama-cpp@3", or serve the model and use ollama: or compat:.`,
    );
  }
  // cpuMathCores leaves out hyperthreads, which pay off only where cores are few.
  const threads = Math.min(availableParallelism(), Math.max(2, llama.cpuMathCores));
  llama.maxThreads = threads;

  // llama.cpp's threads wait for each other by spinning, so one that has lost its core stalls them all.
  let last = processorTimes();
  const fitThreads = (): void => {
    if (performance.now() - last.at < SAMPLE_MS) return;
    const now = processorTimes();
    const freeCores = (now.idleOrOurs - last.idleOrOurs) / (now.at - last.at);
    llama.maxThreads = Math.max(1, Math.min(threads, Math.floor(freeCores + 0.25)));
    last = now;
  };
  return { llama, threads, takeErrors: () => errors.splice(0), fitThreads };
}

function processorTimes(): { at: number; idleOrOurs: number } {
  const { user, system } = process.cpuUsage();
  const idle = cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0);
  return { at: performance.now(), idleOrOurs: idle + (user + system) / 1000 };
}
