import type { PythonJob, PythonResult } from "../python.ts";

export interface Limits {
  timeoutMs: number;
  memoryMb: number;
  outputBytes: number;
}

/** The first message to a sandbox process. Without a snapshot, it makes one. */
export interface Setup {
  pyodideFolder: string;
  snapshot?: Uint8Array;
}

export interface Task extends Limits, Required<PythonJob> {}

/** The answer to a `Setup` that held no snapshot carries the new one. */
export interface Ready {
  snapshot?: Uint8Array;
}

export interface Finished {
  result: PythonResult;
  /** The process must not be given another task. */
  spent?: boolean;
}

/** Tells the watchdog what is about to run: a test's index, or the code. */
export interface Progress {
  running: number | "code";
}
