export interface PythonJob {
  code: string;
  /** Statements run after `code`, in its namespace. Each must run without error. */
  tests?: string[];
  /** For the code and its tests together. */
  timeoutMs?: number;
}

export interface PythonResult {
  /**
   * `ok` only when the code and every test ran to its end. `error`: an exception, or an early exit. `unsupported`: it
   * needs something that the sandbox lacks, such as a package, which is no fault of the code.
   */
  status: "ok" | "error" | "timeout" | "memory" | "output-limit" | "unsupported";
  /** What it printed, and then the value of a closing expression. */
  output: string;
  /** The end of the traceback. */
  error?: string;
  /** The index of the test that did not pass; absent when the code itself did not run. */
  failedTest?: number;
}

/** Runs untrusted Python. It rejects only when the sandbox itself has failed, or with the signal's reason. */
export interface PythonRunner {
  run(job: PythonJob, signal?: AbortSignal): Promise<PythonResult>;
  close(): Promise<void>;
}
