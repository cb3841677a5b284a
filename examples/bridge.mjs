// A model that you, or any tool that can write files, play: `--generator module:examples/bridge.mjs --timeout 3600`.
// Each request is written to NAME.request.txt in the folder WEAKSPOT_BRIDGE, and waits for its reply in NAME.reply.txt.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const folder = process.env.WEAKSPOT_BRIDGE ?? "weakspot-runs/bridge";

export default async function bridge({ messages, signal }) {
  const request = messages.map(({ role, content }) => `<${role}>\n${content}`).join("\n\n");
  // Named by its words, so a request that was answered once is not asked of you again.
  const name = join(folder, createHash("sha256").update(request).digest("hex").slice(0, 8));
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${name}.request.txt`, request);
  while (!existsSync(`${name}.reply.txt`)) await sleep(200, undefined, { signal });
  // A file that has only just appeared may not be whole yet.
  await sleep(100, undefined, { signal });
  return readFileSync(`${name}.reply.txt`, "utf8");
}
