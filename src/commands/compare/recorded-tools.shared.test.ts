import { expect, test } from "vitest";
import { runFolder } from "../../../test/runs.ts";
import { analyze } from "../analyze/analyze.ts";
import { compareRuns } from "./index.ts";

test("between two models' tool calls, a large loss neither hides a small one nor gives way to a narrower rule", async () => {
  const runs = [];
  for (const model of ["gpt-4o", "claude"])
    runs.push((await analyze({ files: `../shared/data/recorded/tools-${model}.jsonl.gz`, out: runFolder() })).run);
  const titles = (await compareRuns(runs)).paired[0].rules.map(({ title }) => title);
  expect(titles[0]).toBe("questions that need 2 or more tool calls");
  expect(titles).toContain("questions that need no tool calls");
});
