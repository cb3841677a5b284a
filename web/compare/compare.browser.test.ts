import { expect, onTestFinished, test } from "vitest";
import { check } from "../../src/api/check.ts";
import { serveRuns } from "../../src/report/server/serve.ts";
import { launch, openPage } from "../../test/browser.ts";
import { adder, runFolder, sumsFile } from "../../test/runs.ts";

const MARKUP = '<img src="missing.png">';

test("two checks show their rates, and both replies as text", async () => {
  const files = sumsFile(20);
  const marked = (request) => `${MARKUP}\n${adder((a) => a === 3)(request)}`;
  const runs = await Promise.all([adder(), marked].map((target) => check({ files, target, out: runFolder() })));
  const { url, close } = await serveRuns(runs.map(({ run }) => run));
  onTestFinished(close);
  const browser = await launch();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, url, {});
  await page.getByText("#2 broke 1 case").click();
  expect(await page.locator(".differing pre").allTextContents()).toEqual([
    "What is 3 + 4?",
    "Answer: 7",
    `${MARKUP}\nAnswer: 8`,
  ]);
  expect(await page.locator(".stats").textContent()).toContain("5%");
  expect(errors).toEqual([]);
});
