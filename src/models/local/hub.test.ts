import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname } from "node:path";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { loopbackHub, serve } from "../../../test/local-models/loopback-hub.ts";
import { scratchFile } from "../../../test/scratch.ts";
import { openLocalEmbedder } from "./embedder.ts";
import { DownloadError, openHubRepository } from "./hub.ts";

const WEIGHTS = "w".repeat(1_500_000);
const startHub = () => loopbackHub(dirname(scratchFile("weights", WEIGHTS)));
const fetchWeights = async (options = {}) =>
  readFileSync(await (await openHubRepository("a/b", { offlineAdvice: "", ...options })).path("weights"), "utf8");

test("reports progress, then serves the file with no request", async () => {
  const hub = await startHub();
  const onDownload = vi.fn();
  expect(await fetchWeights({ onDownload })).toBe(WEIGHTS);
  expect(onDownload).toHaveBeenLastCalledWith(expect.objectContaining({ done: 1_500_000, total: 1_500_000 }));
  expect(await fetchWeights()).toBe(WEIGHTS);
  expect(hub.requests.map(({ url }) => url)).toEqual(["/api/models/a/b", "/a/b/resolve/abc/weights"]);
});

test.each([
  ["is refused", (_, response) => response.writeHead(403).end(), /answered 403.*HF_TOKEN/],
  ["stalls", (_, response) => response.write("w"), /nothing arrived/],
  [
    "breaks",
    (_, response) => response.writeHead(200, { "content-length": 9 }).write("w", () => response.destroy()),
    /a\/b/,
  ],
])("a download that %s leaves nothing behind", async (_, onFile, message) => {
  const hub = await startHub();
  hub.onFile = onFile;
  const error = await fetchWeights({ stallMs: 2000 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DownloadError);
  expect(error.message).toMatch(message);
  expect(readdirSync(hub.cache, { recursive: true }).join()).not.toContain("weights");
  hub.onFile = null;
  expect(await fetchWeights()).toBe(WEIGHTS);
});

test("the token goes to the Hub and not to where it redirects", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_TOKEN", "hf_test");
  const location = await serve((request, response) => response.end(request.headers.authorization ?? "no token"));
  hub.onFile = (_, response) => response.writeHead(302, { location }).end();
  expect(await fetchWeights()).toBe("no token");
  expect(hub.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer hf_test", "Bearer hf_test"]);
});

test("a download goes through the proxy that the environment names", async () => {
  await startHub();
  const { port } = new URL(process.env.HF_ENDPOINT);
  const tunnels = [];
  const proxy = createServer().listen(0, "127.0.0.1");
  proxy.on("connect", ({ url }, client) => {
    tunnels.push(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(Number(port), "127.0.0.1"), client, () => {});
  });
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("http_proxy", `http://127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "");
  vi.stubEnv("HF_ENDPOINT", `http://hub.localhost:${port}`);
  expect(await fetchWeights()).toBe(WEIGHTS);
  expect(tunnels).toContain(`hub.localhost:${port}`);
});

test("HF_HUB_OFFLINE sends nothing, and the error says how to go on", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(openLocalEmbedder("a/b")).rejects.toThrow(/HF_HUB_OFFLINE.*--embedder lexical.*local:PATH/);
  expect(hub.requests).toEqual([]);
});

test("a cache that cannot be written is named as the cause", async () => {
  await startHub();
  vi.stubEnv("WEAKSPOT_CACHE", scratchFile("not-a-folder", ""));
  await expect(fetchWeights()).rejects.toThrow("WEAKSPOT_CACHE");
});
