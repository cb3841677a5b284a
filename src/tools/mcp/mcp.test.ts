import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { setProviderVariables, TEST_KEY } from "../../../test/provider-fixtures.ts";
import { scratchFile } from "../../../test/scratch.ts";
import { InputError } from "../../input/input-error.ts";
import { openMcpTools } from "./index.ts";

vi.setConfig({ testTimeout: 30_000 });

const baseDirectory = fileURLToPath(new URL("../../../", import.meta.url));
const fixture = fileURLToPath(new URL("awkward-server.mjs", import.meta.url));
const configFile = (mcpServers) => scratchFile("my servers.json", JSON.stringify({ mcpServers }));

async function open(spec, options = {}) {
  const { tools, close } = await openMcpTools(spec, { baseDirectory, ...options });
  onTestFinished(close);
  const run = (name, input = {}, signal = new AbortController().signal) =>
    tools.find((tool) => tool.name === name).run(input, { signal });
  return { tools, close, run };
}

async function refusalOf(spec) {
  const error = await open(spec).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

const untilEnded = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 10_000);

/** The official SDK on loopback, with one tool on each of three pages. `front` may answer in its place. */
async function httpServer(front = (_request, _response) => false, options = {}) {
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", ({ params }) => {
      const page = Number(params?.cursor ?? 1);
      const tools = [{ name: `tool${page}`, inputSchema: { type: "object" } }];
      return { tools, ...(page < 3 && { nextCursor: String(page + 1) }) };
    });
    server.setRequestHandler("tools/call", ({ params }) =>
      params.arguments.hang ? new Promise(() => {}) : { content: [{ type: "text", text: params.arguments.say }] },
    );
    return server;
  }, options);
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request);
    if (front(request, response)) return;
    const { method, headers } = request;
    const body = (await text(request)) || undefined;
    const answer = await handler.fetch(new Request(url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url, requests, close };
}

test("the example server gives molar masses, and its errors are thrown", async () => {
  const { tools, run } = await open("node examples/mcp-server.mjs");
  expect(tools).toMatchObject([{ name: "molar_mass", inputSchema: { required: ["formula"] } }]);
  expect(await run("molar_mass", { formula: "H2O" })).toBe("18.015 g/mol");
  expect(await run("molar_mass", { formula: "Ca(OH)2" })).toBe("74.092 g/mol");
  await expect(run("molar_mass", { formula: "Xx2" })).rejects.toThrow(/Xx/);
  await expect(run("molar_mass", { formula: "Ca(OH" })).rejects.toThrow(/bracket/);
  await expect(run("molar_mass", {})).rejects.toThrow(/formula/);
});

test("a command keeps its quoted words, gets no provider's key, and ends on close", async () => {
  setProviderVariables({ OPENAI_API_KEY: TEST_KEY, WEAKSPOT_MCP_TOKEN: TEST_KEY });
  const { run, close } = await open(`node "${fixture}" 'two words' "$HOME;" settings.json`);
  const { args, env, pid } = await run("inspect");
  expect(args).toEqual(["two words", "$HOME;", "settings.json"]);
  expect(JSON.stringify(env)).not.toMatch(/OPENAI|WEAKSPOT/);
  await close();
  await untilEnded(pid);
});

test("a cancelled call rejects with the reason, and a dead server is named", async () => {
  const { run } = await open(`node "${fixture}"`);
  await expect(run("hang", {}, AbortSignal.timeout(20))).rejects.toMatchObject({ name: "TimeoutError" });
  await expect(run("die")).rejects.toThrow(/has ended.*Out of ink/);
  await expect(run("inspect")).rejects.toThrow(/has ended/);
});

test.skipIf(process.platform === "win32")("a server that was never closed ends with our process", async () => {
  const script = `const { openMcpTools } = await import("./src/tools/mcp/index.ts");
    const { tools } = await openMcpTools(process.argv[1]);
    console.log(String((await tools[0].run({}, new AbortController())).pid));
    process.exit();`;
  const args = ["--import=tsx", "--input-type=module", "-e", script, `node "${fixture}" --linger`];
  await untilEnded(Number(execFileSync(process.execPath, args, { cwd: baseDirectory })));
});

test("over HTTP, every page is listed, the token is sent, and a slow or dead server throws", async () => {
  setProviderVariables({ WEAKSPOT_MCP_TOKEN: TEST_KEY });
  const server = await httpServer();
  const { tools, run } = await open(server.url, { timeoutMs: 2000 });
  expect(tools.map(({ name }) => name)).toEqual(["tool1", "tool2", "tool3"]);
  expect(await run("tool3", { say: `é ${TEST_KEY}` })).toBe("é [redacted]");
  expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${TEST_KEY}`]));
  await expect(run("tool1", { hang: true })).rejects.toThrow(/timed out/);
  server.close();
  await expect(run("tool1", { say: "x" })).rejects.toThrow(/tool1 failed/);
});

test("a server that speaks only the 2026 protocol connects, as a command and over HTTP", async () => {
  const command = await open(`node "${fixture}" --new-protocol-only`);
  expect((await command.run("inspect")).args).toEqual(["--new-protocol-only"]);
  const remote = await open((await httpServer(undefined, { legacy: "reject" })).url);
  expect(await remote.run("tool2", { say: "hello" })).toBe("hello");
});

test.each([
  ["accepts", (response) => response.end()],
  ["refuses", (response) => response.writeHead(500).end()],
  ["ignores", () => {}],
])("an older HTTP server is told that its session is over, and %s that", async (_, answer) => {
  const { url, requests } = await httpServer((request, response) => {
    if (request.headers["mcp-method"] === "server/discover") return response.writeHead(400).end();
    response.setHeader("mcp-session-id", "seven");
    if (request.method === "DELETE") answer(response);
    return request.method === "DELETE";
  });
  const { run, close } = await open(url);
  expect(await run("tool1", { say: "hello" })).toBe("hello");
  await close();
  const goodbyes = requests.filter(({ method }) => method === "DELETE");
  expect(goodbyes.map(({ headers }) => headers["mcp-session-id"])).toEqual(["seven"]);
});

test("a redirect is not followed", async () => {
  const other = await httpServer();
  const { url } = await httpServer((_request, response) => response.writeHead(307, { location: other.url }).end());
  expect(await refusalOf(url)).toMatch(/could not start/);
  expect(other.requests).toEqual([]);
});

test("a file gives each server its own keys, and shared names are told apart", async () => {
  setProviderVariables({ WEAKSPOT_MCP_TOKEN: TEST_KEY, WEAKSPOT_REGION: "north-by-west" });
  const { url, requests } = await httpServer();
  const env = { DB_KEY: "swordfish-42", REGION: `\${WEAKSPOT_REGION}`, DEPTH: 3 };
  const local = { command: "node", args: [fixture], env };
  const remote = { url, headers: { "X-Team": "blue" } };
  const { run } = await open(configFile({ local, a: remote, b: remote, off: { disabled: true } }));
  expect((await run("inspect")).env).toMatchObject({ DB_KEY: "[redacted]", REGION: "north-by-west", DEPTH: "3" });
  expect(await run("b.tool2", { say: "hello" })).toBe("hello");
  expect(requests[0].headers["x-team"]).toBe("blue");
  expect(requests[0].headers).not.toHaveProperty("authorization");
});

test("a server that cannot start is quoted without its keys", async () => {
  const args = ["-e", "console.error('Bad login', process.env.LOGIN)"];
  const message = await refusalOf(configFile({ db: { command: "node", args, env: { LOGIN: "swordfish-42" } } }));
  expect(message).toMatch(/"db" could not start.*Bad login \[redacted\]/);
});

test("a URL with credentials is refused, unquoted and unvisited", async () => {
  const { url, requests } = await httpServer();
  for (const spec of [url.replace("//", "//me:swordfish@"), `${url}?api_key=swordfish`]) {
    expect(await refusalOf(spec)).toMatch(/^(?!.*swordfish).*WEAKSPOT_MCP_TOKEN/);
  }
  expect(requests).toEqual([]);
});

test.each([
  [" ", /is empty/],
  ["node 'server.mjs", /Close the quote/],
  ["KEY=1 node server.mjs", /"env"/],
  ["weakspot-no-such-command", /could not start/],
  ["missing.json", /no such file/],
])("refuses --mcp %j", async (spec, message) => {
  expect(await refusalOf(spec)).toMatch(message);
});

test.each([
  ['{\n"mcpServers": {},\n}', /mcp.json:3: this is not valid JSON/],
  ["{}", /mcpServers/],
  ['\uFEFF{ "mcpServers": {} }\r\n', /no server/],
  ['{ "mcpServers": { "a": {} } }', /mcpServers.a: give either/],
  ['{ "mcpServers": { "a": { "command": "node", "args": "x" } } }', /mcpServers.a.args/],
  [`{ "mcpServers": { "a": { "command": "\${WEAKSPOT_UNSET}" } } }`, /needs the variable WEAKSPOT_UNSET/],
])("refuses the file %j", async (content, message) => {
  expect(await refusalOf(scratchFile("mcp.json", content))).toMatch(message);
});
