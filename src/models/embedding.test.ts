import { expect, test } from "vitest";
import { instantClock, providerServer } from "../../test/provider-fixtures.ts";
import { scratchFile } from "../../test/scratch.ts";
import { openEmbedder } from "./open.ts";

const vectorOf = (text) => [Number(text), 2];
const openAi = ({ input }) => ({
  data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
  usage: { prompt_tokens: input.length, total_tokens: input.length },
});
const gemini = ({ requests }) => ({
  embeddings: requests.map(({ content }) => ({ values: vectorOf(content.parts[0].text) })),
  usageMetadata: { promptTokenCount: requests.length },
});
const ollama = ({ input }) => ({ embeddings: input.map(vectorOf), prompt_eval_count: input.length });

test.each([
  ["openai:text-embedding-3-small", "/v1/embeddings", openAi],
  ["openrouter:a/b", "/api/v1/embeddings", openAi],
  ["compat:m@ORIGIN/v1", "/v1/embeddings", openAi],
  ["google:gemini-embedding-001", "/v1beta/models/gemini-embedding-001:batchEmbedContents", gemini],
  ["ollama:m", "/api/embed", ollama],
])("%s gives unit vectors in order, and repeats only the batch that failed", async (spec, path, write) => {
  const server = await providerServer(({ body }) =>
    server.requests.length === 2 ? { status: 503 } : { status: 200, body: write(body) },
  );
  const embedder = await openEmbedder(spec.replace("ORIGIN", server.origin), { clock: instantClock() });
  const texts = Array.from({ length: 200 }, (_, index) => String(index));
  const { vectors, usage } = await embedder.embed(texts);
  expect(server.requests.map((request) => request.path)).toEqual([path, path, path, path]);
  expect(usage.inputTokens).toBe(200);
  expect(vectors.map(([x, y]) => String(Math.round((2 * x) / y)))).toEqual(texts);
  for (const vector of vectors) expect(Math.hypot(...vector)).toBeCloseTo(1);
});

test("empty and overlong texts are made acceptable, and a failure reports what earlier batches cost", async () => {
  const server = await providerServer(({ body }) =>
    server.requests.length === 1
      ? { status: 200, body: openAi({ input: body.input.map(() => "1") }) }
      : { status: 402 },
  );
  const embedder = await openEmbedder("openai:text-embedding-3-small");
  const error = await embedder.embed(["", "€".repeat(3000), ...Array(100).fill("a")]).catch((error) => error);
  expect(server.requests[0].body.input.slice(0, 2)).toEqual([" ", "€".repeat(2666)]);
  expect(error).toMatchObject({ kind: "quota", details: { usage: { inputTokens: 96 } } });
});

test("a module and a command embed", async () => {
  const module = scratchFile("embed.mjs", "export default ({ texts }) => texts.map((text) => [text.length, 0]);");
  const command = scratchFile(
    "embed.cjs",
    'console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0)).texts.map((text) => [text.length, 0])));',
  );
  for (const spec of [`module:${module}`, `exec:node "${command}"`]) {
    expect((await (await openEmbedder(spec)).embed(["abc"])).vectors).toEqual([Float32Array.of(1, 0)]);
  }
});

test.each(["[[1]]", "[[1], [1, 2]]", "[[1], [0]]", "[[1], [NaN]]", '[[1], ["1"]]', "null"])(
  "%s is not two vectors",
  async (value) => {
    const embedder = await openEmbedder(`module:${scratchFile("embed.mjs", `export default () => ${value};`)}`);
    await expect(embedder.embed(["a", "b"])).rejects.toThrow("one list of numbers for each text");
  },
);

test("a text that the server finds too long is shortened alone", async () => {
  const error = { message: "input (600 tokens) is too large to process. increase the physical batch size" };
  const server = await providerServer(({ body }) =>
    body.input.some((text) => text.length > 500)
      ? { status: 500, body: { error } }
      : { status: 200, body: openAi({ input: body.input.map((text) => text.length) }) },
  );
  const embedder = await openEmbedder(`compat:m@${server.origin}`, { retries: 0 });
  const { vectors, usage } = await embedder.embed([400, 1, 1200, 450, 3].map((length) => "a".repeat(length)));
  expect(vectors.map(([x, y]) => Math.round((2 * x) / y))).toEqual([400, 1, 300, 450, 3]);
  expect(usage.inputTokens).toBe(5);
});
