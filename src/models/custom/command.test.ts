import { once } from "node:events";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFile } from "../../../test/scratch.ts";
import { openModel } from "../open.ts";

const messages = [{ role: "user", content: "$(echo no) `x` é🙂" }];
const open = (source) => openModel("exec:node mine.cjs", { baseDirectory: dirname(scratchFile("mine.cjs", source)) });

test("the request arrives as JSON on standard input", async () => {
  const model = await open("process.stdin.pipe(process.stdout)");
  const reply = await model.generate({ messages, temperature: 0, seed: 1, subject: "private" });
  expect(reply.text).toBe(JSON.stringify({ messages, temperature: 0 }));
});

test("a command need not read its input", async () => {
  const model = await open('console.log("<think>hm</think>4")');
  const reply = await model.generate({ messages: [{ role: "user", content: "x".repeat(2e6) }] });
  expect(reply).toMatchObject({ text: "4", reasoning: "hm" });
});

test("a command that fails is quoted, and its output is no reply", async () => {
  const model = await open('console.log("4"); console.error("out of memory"); process.exitCode = 3');
  const message = expect.stringContaining('exited with code 3 ("out of memory")');
  await expect(model.generate({ messages })).rejects.toMatchObject({ kind: "crashed", fatal: false, message });
});

test("a command that does not exist is fatal", async () => {
  const model = await openModel("exec:weakspot-no-such-command");
  const message = expect.stringContaining("PATH");
  await expect(model.generate({ messages })).rejects.toMatchObject({ fatal: true, message });
});

test("cancelling ends the process behind the shell", async () => {
  // The command lives for as long as its connection, and the connection for as long as the command.
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const model = await open(`require("net").connect(${server.address().port}, "127.0.0.1").resume()`);
  const controller = new AbortController();
  const outcome = model.generate({ messages, signal: controller.signal }).catch((error) => error);
  const [socket] = await once(server, "connection");
  const closed = new Promise((resolve) =>
    socket
      .on("error", () => {})
      .on("close", resolve)
      .resume(),
  );
  controller.abort("enough");
  expect(await outcome).toBe("enough");
  await closed;
});
