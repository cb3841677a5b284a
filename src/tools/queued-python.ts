import { randomUUID } from "node:crypto";
import { z } from "zod";
import { Pool } from "../models/queue/pool.ts";
import { SANDBOX_QUEUE } from "../models/queue/protocol.ts";
import type { Service } from "../models/queue/serve.ts";
import type { PythonJob, PythonResult, PythonRunner } from "./python.ts";

const LONGEST_JOB_MS = 600_000;

const jobSchema: z.ZodType<PythonJob> = z.strictObject({
  code: z.string(),
  tests: z.array(z.string()).optional(),
  timeoutMs: z.number().positive().max(LONGEST_JOB_MS).optional(),
});

const resultSchema: z.ZodType<PythonResult> = z.object({
  status: z.enum(["ok", "error", "timeout", "memory", "output-limit", "unsupported"]),
  output: z.string(),
  error: z.string().optional(),
  failedTest: z.int().nonnegative().optional(),
});

/** Runs Python in the sandboxes of workers. */
export async function openQueuedPython(url: string): Promise<PythonRunner> {
  const pool = await Pool.open({ url, queue: SANDBOX_QUEUE, serves: "the sandbox", flag: "--sandbox" });
  return {
    async run({ code, tests, timeoutMs }, signal) {
      return resultSchema.parse(await pool.submit({ id: randomUUID(), payload: { code, tests, timeoutMs }, signal }));
    },
    close: () => pool.close(),
  };
}

export function pythonService(python: PythonRunner, slots: number): Service<PythonJob> {
  return { queue: SANDBOX_QUEUE, advert: { slots }, schema: jobSchema, perform: (job) => python.run(job) };
}
