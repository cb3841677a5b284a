import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { PythonResult, PythonRunner } from "../python.ts";
import type { Limits, Task } from "./messages.ts";
import { SandboxProcess } from "./sandbox-process.ts";

export interface SandboxOptions extends Partial<Limits> {
  /** How many jobs run at once. */
  processes?: number;
}

/** Returns at once. Processes start when they are first needed. */
export function openSandbox({
  timeoutMs = 10_000,
  memoryMb = 512,
  outputBytes = 1_000_000,
  processes = Math.min(2, availableParallelism()),
}: SandboxOptions = {}): PythonRunner {
  const inTurn = pLimit(processes);
  const closed = new AbortController();
  const pool = new Set<SandboxProcess>();
  const idle: SandboxProcess[] = [];
  let snapshot: Promise<Uint8Array> | undefined;

  function spawn(): SandboxProcess {
    closed.signal.throwIfAborted();
    for (const old of pool) if (!old.alive) pool.delete(old);
    const child = new SandboxProcess(memoryMb);
    pool.add(child);
    return child;
  }

  async function take(): Promise<SandboxProcess> {
    for (let child = idle.pop(); child; child = idle.pop()) if (child.alive) return child;
    // The first process makes the snapshot, before it has run any job. Later ones start from that.
    const known = snapshot && (await snapshot);
    const child = spawn();
    const started = child.start(known, closed.signal);
    snapshot ??= started;
    await started.catch((error) => {
      if (!known) snapshot = undefined;
      throw error;
    });
    return child;
  }

  async function perform(task: Task, signal: AbortSignal): Promise<PythonResult> {
    signal.throwIfAborted();
    const child = await take();
    const { result, spent } = await child.run(task, signal);
    if (spent) await child.kill();
    else idle.push(child);
    return result;
  }

  return {
    async run(job, signal) {
      const stopped = AbortSignal.any(signal ? [signal, closed.signal] : [closed.signal]);
      stopped.throwIfAborted();
      const { code, tests = [] } = job;
      const task = { code, tests, timeoutMs: job.timeoutMs ?? timeoutMs, memoryMb, outputBytes };
      return new Promise((resolve, reject) => {
        // A job that is still in the queue stops at once too.
        const abort = (): void => reject(stopped.reason);
        stopped.addEventListener("abort", abort);
        inTurn(perform, task, stopped)
          .then(resolve, reject)
          .finally(() => stopped.removeEventListener("abort", abort));
      });
    },
    async close() {
      closed.abort(new Error("The Python sandbox has been closed."));
      await Promise.all([...pool].map((child) => child.kill()));
    },
  };
}
