import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { weakspot } from "./cli.ts";
import { missingLines } from "./quoted-output.ts";
import { runFolder } from "./runs.ts";

test("the README's finding is what analyze prints", async () => {
  const [, quoted] = /^```text\n(.+?)^```/ms.exec(readFileSync("README.md", "utf8").replaceAll("\r\n", "\n"))!;
  const { stdout } = await weakspot(["analyze", "../shared/data/recorded/tools-claude.jsonl.gz", "--out", runFolder()]);
  expect(missingLines(quoted!, stdout), stdout).toEqual([]);
});
