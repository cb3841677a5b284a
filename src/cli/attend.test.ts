import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { weakspot } from "../../test/cli.ts";
import { sumsFile } from "../../test/runs.ts";
import { scratchFolder } from "../../test/scratch.ts";

test.each([
  ["a missing file", () => ["check", "<missing>.jsonl", "--target", "planted"], /missing.*no such file/],
  ["a missing key", () => ["check", sumsFile(3), "--target", "openai:gpt-4o-mini"], /OPENAI_API_KEY/],
  ["a missing run", () => ["resume", "nowhere"], /nowhere/],
])("%s is stated in the JUnit and Markdown files", async (_, args, problem) => {
  const cwd = scratchFolder();
  const flags = ["--junit", "ci/junit.xml", "--markdown", "ci/summary.md"];
  expect((await weakspot([...args(), ...flags], { cwd, env: { OPENAI_API_KEY: "" } })).code).toBe(2);
  const [junit, markdown] = ["junit.xml", "summary.md"].map((name) => readFileSync(join(cwd, "ci", name), "utf8"));
  expect(junit).toContain('tests="1" failures="0" errors="1"');
  expect(/<error message="([^"<>]*)"\/>/.exec(junit)[1]).toMatch(problem);
  expect(markdown).toMatch(problem);
});
