import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "../scratch.ts";

const UNSET = [
  "HF_TOKEN",
  "HUGGING_FACE_HUB_TOKEN",
  "HF_TOKEN_PATH",
  "HF_HUB_OFFLINE",
  "HF_HUB_DISABLE_IMPLICIT_TOKEN",
];

export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Serves a folder under every repository name, to an empty cache. Set `onFile` to answer for files yourself. */
export async function loopbackHub(folder: string) {
  const hub = { cache: scratchFolder(), requests: [] as IncomingMessage[], onFile: null as RequestListener | null };
  const endpoint = await serve((request, response) => {
    hub.requests.push(request);
    if (request.url?.startsWith("/api/models/")) {
      response.end(JSON.stringify({ sha: "abc", siblings: readdirSync(folder).map((rfilename) => ({ rfilename })) }));
    } else if (hub.onFile) hub.onFile(request, response);
    else response.end(readFileSync(join(folder, basename(request.url ?? ""))));
  });
  const variables = { HF_ENDPOINT: endpoint, WEAKSPOT_CACHE: hub.cache, HF_HOME: scratchFolder() };
  for (const name of UNSET) vi.stubEnv(name, "");
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return hub;
}
