import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { openSandbox } from "./index.ts";

const python = openSandbox({ memoryMb: 128, outputBytes: 1000, processes: 1 });
afterAll(() => python.close());

test("sees none of the host's environment, files or servers", async ({ onTestFinished }) => {
  vi.stubEnv("SANDBOX_CANARY", "canary");
  const folder = mkdtempSync(join(tmpdir(), "sandbox-"));
  writeFileSync(join(folder, "kept"), "canary");
  const connected = vi.fn();
  const server = createServer(connected);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  const [kept, made] = ["kept", "made"].map((name) => JSON.stringify(join(folder, name)));
  const attempts = [
    "os.environ['SANDBOX_CANARY']",
    `open(${kept}).read()`,
    `os.system('echo > ' + ${made})`,
    `socket.create_connection(('127.0.0.1', ${server.address().port}), 1).send(b'x')`,
    "js.process.env.SANDBOX_CANARY",
    "js.constructor.constructor('return 1')",
  ];
  const tried = attempts.map((attempt) => `try: print(${attempt})\nexcept Exception as e: print(type(e).__name__)`);
  const { output } = await python.run({ code: `import js, os, socket\n${tried.join("\n")}` });
  expect(output).toMatch(/^KeyError\nFileNotFoundError\n.+\n.+\nAttributeError\nJsException\n$/);
  expect(existsSync(join(folder, "made"))).toBe(false);
  expect(connected).not.toHaveBeenCalled();
});

test("returns what was printed and a closing value, and keeps nothing", async () => {
  const code = "import math, js\nmath.left = js.left = 1\nopen('left', 'w').close()\nprint('é😀')\n6 * 7";
  expect(await python.run({ code })).toEqual({ status: "ok", output: "é😀\n42\n" });
  const next = "import math, js, os\nhasattr(math, 'left'), hasattr(js, 'left'), os.path.exists('left')";
  expect((await python.run({ code: next })).output).toBe("(False, False, False)\n");
});

test.each([
  ["while True: print('x' * 99)", "output-limit"],
  ["bytearray(200_000_000)", "memory"],
  ["for i in range(99): open(str(i), 'wb').write(b'x' * 10**7)", "memory"],
  ["import numpy", "unsupported"],
  ["import made_up_package", "error"],
])("%s ends as %s", async (code, status) => {
  expect((await python.run({ code })).status).toBe(status);
});

test("a job's time starts with its turn", async () => {
  const stuck = python.run({ code: "", tests: ["pass", "while True: pass"], timeoutMs: 2000 });
  const queued = python.run({ code: "1", timeoutMs: 1800 });
  expect(await stuck).toMatchObject({ status: "timeout", failedTest: 1 });
  expect((await queued).status).toBe("ok");
});

test("stopping gives no result", async () => {
  // Node 20 may collect an `AbortSignal.timeout` that only `AbortSignal.any` holds, and it then never fires.
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 400);
  await expect(python.run({ code: "while True: pass" }, stop.signal)).rejects.toThrow(/aborted/);
  const running = expect(python.run({ code: "while True: pass" })).rejects.toThrow(/closed/);
  await python.close();
  await running;
});
