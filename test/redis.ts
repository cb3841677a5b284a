import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { start } from "./cli.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function printed(child: ChildProcess, text: string) {
  return new Promise<void>((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout!, child.stderr!]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (output.includes(text)) resolve();
      });
    }
    child.on("error", reject).on("close", () => reject(new Error(`${child.spawnfile} ended early: ${output}`)));
  });
}

async function kill(child: ChildProcess) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** A real redis-server on a free loopback port, and workers for it, each in a process of its own. */
export async function startRedis({ persistent = false, password = "" } = {}) {
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const dir = mkdtempSync(join(tmpdir(), "weakspot-redis-"));
  const settings = { port, bind: "127.0.0.1", dir, save: "", appendonly: persistent ? "yes" : "no" };
  const args = Object.entries({ ...settings, requirepass: password }).flatMap(([name, set]) => [`--${name}`, `${set}`]);
  const workers: ChildProcess[] = [];
  let server: ChildProcess;
  function launch() {
    server = spawn("redis-server", args);
    return printed(server, "Ready to accept connections");
  }
  await launch();
  return {
    url,
    launch,
    kill: () => kill(server),
    async worker(flags: string[], env?: Record<string, string>) {
      const worker = start(["worker", "--redis", url, ...flags], { env });
      workers.push(worker.child);
      await printed(worker.child, "Press Ctrl-C");
      return worker;
    },
    async close() {
      await Promise.all([...workers, server].map(kill));
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
