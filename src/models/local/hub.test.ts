import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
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
