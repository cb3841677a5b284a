/** A chat-completions service on loopback. Each message from the parent takes the calls so far and sets the delay. */
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { MODEL, replyTo } from "./sums.ts";

export interface Served {
  distinctPrompts: number;
  /** When each call arrived and when it was answered, in milliseconds, in the order of arrival. */
  spans: [number, number][];
}

let delayMs = 0;
let prompts = new Set<string>();
let spans: Served["spans"] = [];

const server = createServer(async (request, response) => {
  if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
  const span: [number, number] = [performance.now(), 0];
  spans.push(span);
  const prompt = JSON.stringify(JSON.parse(await text(request)).messages);
  prompts.add(prompt);
  if (delayMs > 0) await sleep(delayMs);
  // A planner's prompt holds no sum, and gets one of two actions.
  const content = replyTo(prompt) ?? (spans.length % 3 === 0 ? "SLOWER" : "IDLE");
  response.setHeader("content-type", "application/json");
  response.end(
    JSON.stringify({
      id: "chatcmpl-1",
      object: "chat.completion",
      created: 1,
      model: MODEL,
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
      usage: { prompt_tokens: 20, completion_tokens: 2, total_tokens: 22 },
    }),
  );
  span[1] = performance.now();
});
// It is the peers' proxy too, so that nothing they send leaves the machine.
server.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send!((server.address() as AddressInfo).port));

process.on("disconnect", () => process.exit());
process.on("message", (nextDelayMs: number) => {
  process.send!({ distinctPrompts: prompts.size, spans } satisfies Served);
  [delayMs, prompts, spans] = [nextDelayMs, new Set(), []];
});
