/** Runs a program against the loopback provider, and measures it from outside. */
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Served } from "./provider-process.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface Measured extends Served {
  /** User and system time, of all its threads and children. */
  cpuSeconds: number;
  peakMegabytes: number;
  stdout: string;
}

export interface RunSettings {
  folder: string;
  env?: Record<string, string>;
  delayMs?: number;
  /** An exit code besides 0 that is no fault. */
  allowedExit?: number;
}

export interface Rig {
  newFolder(): string;
  measure(command: string[], settings: RunSettings): Promise<Measured>;
  close(): void;
}

export async function openRig(): Promise<Rig> {
  const scratch = mkdtempSync(join(tmpdir(), "weakspot-harness-"));
  const provider = fork(fileURLToPath(new URL("provider-process.ts", import.meta.url)));
  const origin = `http://127.0.0.1:${(await once(provider, "message"))[0]}`;
  const loopback = { OPENAI_API_KEY: "x", OPENAI_BASE_URL: `${origin}/v1`, HTTPS_PROXY: origin, NO_PROXY: "127.0.0.1" };

  async function takeServed(nextDelayMs: number): Promise<Served> {
    provider.send(nextDelayMs);
    return (await once(provider, "message"))[0];
  }

  return {
    newFolder: () => mkdtempSync(join(scratch, "run-")),
    async measure(command, { folder, env, delayMs = 0, allowedExit }) {
      await takeServed(delayMs);
      const usageFile = join(folder, "usage.txt");
      const options = {
        cwd: folder,
        env: { PATH: process.env.PATH, HOME: folder, ...loopback, ...env },
        maxBuffer: 2 ** 28,
      };
      const stdout = await new Promise<string>((resolve, reject) =>
        execFile("time", ["-q", "-f", "%U %S %M", "-o", usageFile, ...command], options, (error, output) =>
          error && error.code !== allowedExit ? reject(error) : resolve(output),
        ).stdin!.end(),
      );
      const [user, system, kilobytes] = readFileSync(usageFile, "utf8").split(" ").map(Number);
      return {
        cpuSeconds: user! + system!,
        peakMegabytes: (kilobytes! * 1024) / 1e6,
        stdout,
        ...(await takeServed(0)),
      };
    },
    close() {
      provider.disconnect();
      rmSync(scratch, { recursive: true });
    },
  };
}

/** Of several runs, the one whose CPU time is in the middle. */
export async function medianOf(runs: number, measure: () => Promise<Measured>): Promise<Measured> {
  const results: Measured[] = [];
  while (results.length < runs) results.push(await measure());
  return results.sort((a, b) => a.cpuSeconds - b.cpuSeconds)[Math.floor(runs / 2)]!;
}
