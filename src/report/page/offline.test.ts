import { expect, test } from "vitest";
import { runFolder } from "../../../test/runs.ts";
import { RunStore } from "../../runs/run-store.ts";
import { runHtml } from "./offline.ts";

test("a large run's file keeps its failures, counts every case, and says how many it left out", async () => {
  const folder = runFolder();
  const header = { kind: "check", createdAt: "", baseDirectory: "", settings: { target: "planted" }, moduleHashes: {} };
  const store = RunStore.create(folder, header, []);
  for (let number = 1; number <= 5200; number++) {
    const asked = { id: `q${number}`, kind: "number", question: `What is ${number} + 0?`, reference: [`${number}`] };
    const outcome = number > 5190 ? "failed" : "passed";
    store.append({
      type: "trial-end",
      trial: { phase: "check", number, depth: 0, case: asked, outcome, response: "1" },
    });
  }
  store.close();
  const { html, leftOut } = await runHtml(folder);
  const [run] = JSON.parse(/id="data">(.*?)<\/script>/.exec(html)![1]!).runs;
  expect([leftOut, run.leftOut, run.cases.length]).toEqual([200, 200, 5000]);
  expect(run.cases.filter(({ outcome }) => outcome === "failed")).toHaveLength(10);
  expect(run.findings.cases.counts).toMatchObject({ passed: 5190, failed: 10 });
});
