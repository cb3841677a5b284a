import { expect, test } from "vitest";
import { weakspot } from "../../test/cli.ts";
import { adder, runFolder, serving, sumsFile } from "../../test/runs.ts";

test("a long stretch of refused requests stops a run once, and a resume gets past it", async () => {
  const isRefused = ({ messages }) => /What is [1-3]\d \+/.test(messages.at(-1).content);
  const server = await serving((request) => (isRefused(request) ? { status: 400 } : adder()(request)));
  const out = runFolder();
  const args = ["check", sumsFile(400), "--target", server.spec(), "--concurrency", "1", "--out", out];
  expect((await weakspot(args)).code).toBe(3);
  const { stdout } = await weakspot(["resume", out, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ stopped: "done", counts: { passed: 370, errored: 30 } });
});
