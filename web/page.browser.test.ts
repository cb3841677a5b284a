import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { split } from "shlex";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { check } from "../src/api/check.ts";
import { probe } from "../src/api/probe.ts";
import { report } from "../src/api/stored-runs.ts";
import { serveRuns } from "../src/report/server/serve.ts";
import { RunStore } from "../src/runs/run-store.ts";
import { launch, openPage } from "../test/browser.ts";
import { weakspot } from "../test/cli.ts";
import { jsonlFile, runFolder, sumsFile } from "../test/runs.ts";
import { scratchFolder } from "../test/scratch.ts";

const MARKUP = `</script><!--<script>document.title="ran"</script><img src="missing.png"> $& $' **bold**`;

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
}, 60_000);
afterAll(() => browser.close());

const plantedRun = () => probe({ target: "planted", embedder: "lexical", budget: 200, out: runFolder() });

async function opened(urlOrFile: string, look = {}) {
  const result = await openPage(browser, urlOrFile, look);
  onTestFinished(() => result.page.close());
  return result;
}

async function live(runs: string[], look = {}) {
  const { url, close } = await serveRuns(runs);
  onTestFinished(close);
  return opened(url, look);
}

async function offline(run: string) {
  const file = join(scratchFolder(), "report.html");
  expect(await weakspot(["report", run, "--html", file])).toMatchObject({ code: 0 });
  return opened(file);
}

async function tabTo(page: Page, selector: string) {
  const wanted = page.locator(selector).first();
  await wanted.waitFor();
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press("Tab");
    if (await wanted.evaluate((element) => element === document.activeElement)) return;
  }
  throw new Error(`The keyboard does not reach ${selector}.`);
}

const heading = (page: Page, name: string) => page.getByRole("heading", { name }).first().waitFor();
const openTab = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

test("the keyboard goes from the overview to a mode to a case, whose command asks it again", async () => {
  const { run, modes } = await plantedRun();
  const { page, errors } = await live([run]);
  await heading(page, "Confirmed modes");
  expect(await page.locator(".banner").first().innerText()).toContain("Synthetic");
  expect(await page.locator(".confirmed h3 a").allInnerTexts()).toEqual(
    modes.filter(({ status }) => status === "confirmed").map(({ title }) => title),
  );
  expect(await page.locator(".confirmed del").count()).toBeGreaterThan(0);

  await tabTo(page, ".mode-list h3 a");
  await page.keyboard.press("Enter");
  await tabTo(page, ".case-list a");
  await page.keyboard.press("Enter");
  await heading(page, "Verdict");
  const id = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("id");
  expect(modes[0]!.cases).toContain(id);

  const [, ...args] = split(await page.locator("pre").last().innerText());
  expect(args).toEqual(["check", run, "--case", id, "--target", "planted"]);
  const again = await weakspot([...args, "--json", "--out", runFolder()]);
  expect(JSON.parse(again.stdout).counts).toMatchObject({ failed: 1, passed: 0 });
  expect(errors).toEqual([]);
});

test("a review is stored, and the figures follow it", async () => {
  const { run } = await check({ files: [sumsFile(4)], target: async () => "Answer: 99", out: runFolder() });
  const { page, errors } = await live([run]);
  await openTab(page, "Review");
  await page.getByLabel("Your name").fill("first reviewer");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "E2" }).click();
  await page.getByRole("radio", { name: "correct", exact: true }).check();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /E2.* 1\// }).waitFor();
  expect(await report(run)).toMatchObject({ counts: { passed: 1, failed: 3 } });
  await openTab(page, "Findings");
  await page.locator(".stat", { hasText: "75%" }).waitFor();
  expect(errors).toEqual([]);

  const file = await offline(run);
  await openTab(file.page, "Review");
  await file.page.getByText("1 verdict corrected").waitFor();
  expect(await file.page.getByLabel("Your name").count()).toBe(0);
});

test("every view of the offline file works with no network request, and fits a narrow screen", async () => {
  const { run, counts } = await plantedRun();
  const { page, url, requests, errors } = await offline(run);
  await page.setViewportSize({ width: 390, height: 800 });
  for (const [tab, shown] of Object.entries({
    Findings: ".arms",
    Map: ".failure-map circle",
    Tree: ".plot svg",
    Review: ".card",
    Cases: ".case-list",
  })) {
    await openTab(page, tab);
    await page.locator(shown).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(390);
  }
  await page.getByLabel("Outcome").selectOption("failed");
  await page.getByText(`${counts.failed} cases`, { exact: true }).waitFor();
  await page.getByRole("searchbox").pressSequentially("no such words zzz");
  await page.getByText("No case matches.").waitFor();
  expect(await page.getByRole("searchbox").inputValue()).toBe("no such words zzz");
  expect({ requests, errors }).toEqual({ requests: [url], errors: [] });
});

test("markup in a case or a reply stays text, served and offline", async () => {
  const id = `it's <b>one</b> & "more"`;
  const files = [jsonlFile([{ id, question: `What is 1 + 1? ${MARKUP}`, reference: ["2"] }])];
  const { run } = await check({ files, target: async () => `${MARKUP}\nAnswer: 3`, out: runFolder() });
  for (const { page, requests, errors } of [await live([run]), await offline(run)]) {
    await page.getByRole("link", { name: id }).click();
    await heading(page, "Verdict");
    const texts = await page.locator("pre").allTextContents();
    expect(texts).toContain(`${MARKUP}\nAnswer: 3`);
    expect(split(texts.at(-1)!)).toContain(id);
    expect(await page.locator("img, b, #app script").count()).toBe(0);
    expect(await page.title()).not.toBe("ran");
    expect(requests.join()).not.toContain("missing.png");
    expect(errors).toEqual([]);
  }
});

test("the page follows a run that is being written", async () => {
  const { run } = await check({ files: [sumsFile(2)], target: "planted", out: runFolder() });
  const { page } = await live([run]);
  await heading(page, "Cost by role");
  const store = RunStore.open(run, "write");
  onTestFinished(() => store.close());
  store.append({ type: "run-start" });
  await page.getByText("This run is still going").waitFor();
});

test("several runs open on their comparison, and a gate shows its verdicts", async () => {
  const { run } = await plantedRun();
  const gate = await check({ files: [run], target: "planted", out: runFolder() });
  const { page, errors } = await live([run, gate.run]);
  await heading(page, "Comparison");
  await page.locator(".card").first().waitFor();
  await page.getByRole("navigation", { name: "Runs" }).getByRole("link").last().click();
  await heading(page, "Gate failed: a weakness persists.");
  await page.getByRole("row", { name: "persists" }).first().getByRole("link").click();
  await page.locator(".case-list").waitFor();
  expect(await page.getByLabel("Mode").inputValue()).toMatch(/^mode-/);
  expect(errors).toEqual([]);
});
