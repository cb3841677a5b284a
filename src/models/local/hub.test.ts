import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { loopbackHub, serve } from "../../../test/local-models/loopback-hub.ts";
import { scratchFile } from "../../../test/scratch.ts";
import { openLocalEmbedder } from "./embedder.ts";
import { DownloadError, openHubRepository } from "./hub.ts";

const WEIGHTS = "weights 0123456".repeat(100_000);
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
])("a download that %s is never taken for the file", async (_, onFile, message) => {
  const hub = await startHub();
  hub.onFile = onFile;
  const error = await fetchWeights({ stallMs: 1000 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DownloadError);
  expect(error.message).toMatch(message);
  expect(readdirSync(join(hub.cache, "hub", "a--b", "abc"))).not.toContain("weights");
  hub.onFile = null;
  expect(await fetchWeights()).toBe(WEIGHTS);
});

/** Sends the range that was asked for, and breaks off at `limit`. */
const rangesUpTo = (limit) => (request, response) => {
  const from = Number(/\d+/.exec(request.headers.range ?? "0")[0]);
  const range = `bytes ${from}-${WEIGHTS.length - 1}/${WEIGHTS.length}`;
  response.writeHead(from > 0 ? 206 : 200, { "content-length": WEIGHTS.length - from, "content-range": range });
  if (limit === undefined) response.end(WEIGHTS.slice(from));
  else response.write(WEIGHTS.slice(from, limit), () => response.socket.end());
};

test("a broken download goes on from where it stopped, at once and in a later run", async () => {
  const hub = await startHub();
  hub.onFile = rangesUpTo(1000);
  await expect(fetchWeights()).rejects.toBeInstanceOf(DownloadError);
  hub.onFile = rangesUpTo();
  expect(await fetchWeights()).toBe(WEIGHTS);
  const ranges = hub.requests.filter(({ url }) => url.endsWith("weights")).map(({ headers }) => headers.range);
  expect(ranges).toEqual([undefined, "bytes=1000-", "bytes=1000-"]);
  expect(readdirSync(join(hub.cache, "hub", "a--b", "abc"))).toEqual(["weights"]);
});

test("a range that the server refuses starts the file again", async () => {
  const hub = await startHub();
  hub.onFile = rangesUpTo(1000);
  await expect(fetchWeights()).rejects.toBeInstanceOf(DownloadError);
  hub.onFile = ({ headers }, response) => (headers.range ? response.writeHead(416).end() : response.end("short"));
  expect(await fetchWeights()).toBe("short");
});

test("downloads of one file at the same time all succeed", async () => {
  const hub = await startHub();
  hub.onFile = rangesUpTo();
  expect(await Promise.all([fetchWeights(), fetchWeights(), fetchWeights()])).toEqual([WEIGHTS, WEIGHTS, WEIGHTS]);
});

test.each([{ ratelimit: '"resolvers";r=0;t=0' }, { "retry-after": "0", ratelimit: '"resolvers";r=9;t=200' }])(
  "a 429 with %j is tried again, five times at most",
  async (headers) => {
    const hub = await startHub();
    let refusals = 8;
    hub.onFile = (_, response) => (refusals-- > 0 ? response.writeHead(429, headers).end() : response.end("whole"));
    await expect(fetchWeights()).rejects.toThrow(/429.*Try again later/);
    expect(refusals).toBe(2);
    const onDownload = vi.fn();
    expect(await fetchWeights({ onDownload })).toBe("whole");
    expect(onDownload.mock.calls[0][0].label).toContain("Waiting 0 s");
  },
);

test("a gated model's explanation is kept, without the token", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_TOKEN", "hf_test");
  const headers = { "x-error-code": "GatedRepo", "x-error-message": "The request of hf_test awaits review." };
  hub.onFile = (_, response) => response.writeHead(403, headers).end();
  await expect(fetchWeights()).rejects.toThrow("403 (The request of [token] awaits review). Ask for access");
});

test.each([
  [{}, "Bearer hf_login"],
  [{ HF_TOKEN: "hf_variable" }, "Bearer hf_variable"],
  [{ HF_TOKEN_PATH: "missing" }, undefined],
  [{ HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" }, undefined],
])("with a login and %j, the Hub gets %s", async (variables, authorization) => {
  const hub = await startHub();
  writeFileSync(join(process.env.HF_HOME, "token"), "hf_login\r\n");
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  await fetchWeights();
  expect(hub.requests[0].headers.authorization).toBe(authorization);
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
