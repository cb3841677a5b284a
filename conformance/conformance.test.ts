import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../test/scratch.ts";
import { adjustedRandIndex } from "./adjusted-rand-index.ts";
import { checkFolder } from "./check-folder.ts";
import { hdbscanSubject } from "./hdbscan.ts";

/** On a line, the tree joins neighbours, and a probability is the group's smallest gap over the point's own. */
const reference = (changes = {}) => ({
  metric: "euclidean",
  cases: [
    {
      name: "line",
      points: [[0], [1], [3], [20], [21], [25], [100]],
      runs: [
        {
          ...{ minClusterSize: 2, minSamples: 1, selection: "eom", allowSingleCluster: false },
          ...{ labels: [1, 1, 1, 0, 0, 0, -1], probabilities: [1, 1, 0.5, 1, 1, 0.25, 0] },
          ...{ clusters: 2, mstWeight: 100, shuffledAriMin: 1 },
          ...changes,
        },
      ],
    },
  ],
});
/** The core distances are 3, 2, 3, 5, 4, 5 and 79, so the edges weigh 3, 3, 17, 5, 5 and 79. */
const tied = { minClusterSize: 3, minSamples: 3, mstWeight: 112 };

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

async function check(files) {
  const lines = [];
  return { isPass: await checkFolder(folderOf(files), [hdbscanSubject], (line) => lines.push(line)), lines };
}

test("files are found by their format, and the rest are listed as not checked", async () => {
  const { isPass, lines } = await check({
    "hdbscan/cases.json": reference(),
    "hdbscan/more/tied.json": reference(tied),
    "hdbscan/README.md": "# Notes",
    "refused.json": reference({ minSamples: 8, error: "too few points" }),
    "simulators/other.json": { cases: [{ agents: [] }] },
  });
  expect(isPass).toBe(true);
  expect(lines.slice(3)).toEqual([expect.stringMatching(/^not checked .*other\.json/), "3 passed, 0 failed"]);
});

test.each([
  [reference({ mstWeight: 100.001 }), /tree weight/],
  [reference({ labels: [1, 1, 0, 0, 0, 0, -1] }), /ARI/],
  [reference({ labels: [1, 1, 1, -1, -1, -1, 0] }), /noise differs/],
  [reference({ labels: [1, 1] }), /lacks a label/],
  [reference({ probabilities: [1, 1, 0.501, 1, 1, 0.25, 0] }), /probabilities/],
  [reference({ ...tied, labels: [1, 1, 0, 0, 0, 0, -1] }), /ARI/],
  [reference({ ...tied, clusters: 4 }), /2 clusters against 4/],
  [reference({ error: "too few points" }), /reference refuses/],
  [reference({ minSamples: 8 }), /minSamples/],
  [reference({ mstWeight: undefined }), /runs\[0\]/],
  [{ ...reference(), metric: "cosine" }, /euclidean/],
  ['{"cases": [', /JSON/],
])("tampered reference %# fails", async (tampered, message) => {
  const { isPass, lines } = await check({ "a.json": tampered, "b.json": reference() });
  expect(isPass).toBe(false);
  expect(lines[0]).toMatch(/^FAIL a\.json/);
  expect(lines[0]).toMatch(message);
  expect(lines.at(-1)).toBe("1 passed, 1 failed");
});

test("the command exits 0 only when checks ran and all passed", () => {
  const status = (folder) => spawnSync(process.execPath, ["--import", "tsx", "conformance/main.ts", folder]).status;
  expect(status(folderOf({ "a.json": reference() }))).toBe(0);
  expect(status(folderOf({ "a.json": reference({ mstWeight: 1 }) }))).toBe(1);
  expect(status(folderOf({}))).toBe(1);
  expect(status(join(scratchFolder(), "missing"))).toBe(2);
});

test("the adjusted Rand index matches worked examples", () => {
  expect(adjustedRandIndex([0, 0, 1, 1], [5, 5, 2, 2])).toBe(1);
  expect(adjustedRandIndex([0, 0, 1, 2], [0, 0, 1, 1])).toBeCloseTo(4 / 7, 12);
  expect(adjustedRandIndex([0, 0, 1, 1], [0, 1, 0, 1])).toBeCloseTo(-0.5, 12);
});
