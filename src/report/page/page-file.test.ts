import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { weakspot } from "../../../test/cli.ts";
import { runFolder, sumsFile } from "../../../test/runs.ts";
import { scratchFolder } from "../../../test/scratch.ts";
import { check } from "../../api/check.ts";

test("--html replaces an earlier page, and no other file", async () => {
  const data = sumsFile(3);
  const checked = async () => (await check({ files: [data], target: "planted", out: runFolder() })).run;
  const [first, second] = [await checked(), await checked()];
  const page = join(scratchFolder(), "page.html");
  for (const command of [
    ["report", first],
    ["compare", first, second],
  ]) {
    const before = readFileSync(data);
    const refused = await weakspot([...command, "--html", data]);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("would overwrite it") });
    expect(readFileSync(data)).toEqual(before);
    expect(await weakspot([...command, "--html", page])).toMatchObject({ code: 0 });
  }
}, 60_000);
