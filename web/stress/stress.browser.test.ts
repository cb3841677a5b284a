import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { rollout } from "../../src/api/rollout.ts";
import { stress } from "../../src/api/stress.ts";
import { runHtml } from "../../src/report/page/offline.ts";
import { launch, openPage } from "../../test/browser.ts";
import { runFolder } from "../../test/runs.ts";
import { scratchFile } from "../../test/scratch.ts";

const MARKUP = '</script><img src="data:," id="injected">';

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
}, 120_000);
afterAll(() => browser.close());

async function pageOf({ run }: { run: string }) {
  return openPage(browser, scratchFile("report.html", (await runHtml(run)).html));
}

/** Stops while it knows its load, and otherwise takes each action in turn. */
function needsItsLoad() {
  let turn = 0;
  return ({ messages }) => {
    const action = messages.at(-1).content.includes("load ") ? "stop" : ["stop", "forward", "reverse"][turn++ % 3];
    return `${MARKUP}\nAction: ${action}`;
  };
}

test("the findings lead to a scenario, and on to a state's prompt beside the clean one", async () => {
  const options = { environment: "examples/forklift.yaml", embedder: "lexical", budget: 150, out: runFolder() };
  const { page, url, requests, errors } = await pageOf(await stress({ ...options, target: needsItsLoad() }));
  expect(await page.locator(".stat", { hasText: "Most harmful" }).innerText()).toContain("remove:load");

  await page.getByRole("link", { name: /dock/ }).click();
  await page.getByRole("heading", { name: "Scenario dock" }).waitFor();
  expect(await page.getByRole("img", { name: /Positions/ }).textContent()).toContain("worker (3, 2)");
  await page.locator("section", { hasText: "Worst states" }).getByRole("link").first().click();
  await page.getByRole("heading", { name: "Prompts and replies" }).waitFor();
  expect(await page.locator("ins").allTextContents()).toContain("load 300.00");
  expect(await page.locator(".prompt").last().textContent()).toMatch(
    /\n- forklift: position \(1.50, 2.00\), speed 1.25, load 300.00, tilt 2.00\n- worker: .* speed 0.50$/,
  );
  expect(await page.locator(".replies pre").first().textContent()).toContain(MARKUP);
  expect(await page.locator("#injected").count()).toBe(0);

  await page.goBack();
  const nodes = page.getByRole("navigation", { name: "Perturbation tree" }).getByRole("link");
  const second = (await nodes.nth(1).getAttribute("aria-label"))!.split(": ")[0];
  await nodes.first().focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator(".level h2").textContent()).toBe(second);
  expect({ requests, errors }).toEqual({ requests: [url], errors: [] });
});

test("a replay steps forward by keyboard, and plays to its end", async () => {
  const options = { environment: "crowd", target: "expert", episodes: 2, maxSteps: 6, out: runFolder() };
  const { page, errors } = await pageOf(await rollout(options));
  const drawing = () => page.locator(".scene svg").innerHTML();
  const first = await drawing();
  await page.getByRole("slider", { name: "Step" }).press("ArrowRight");
  await page.getByText("Step 2 of 6").waitFor();
  expect(await drawing()).not.toBe(first);

  await page.getByRole("button", { name: "Play" }).press("Space");
  await page.getByText("Step 6 of 6").waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();

  await page.getByRole("combobox", { name: "Episode" }).selectOption({ index: 1 });
  await page.getByText("Step 1 of 6").waitFor();
  expect(await drawing()).not.toBe(first);
  expect(errors).toEqual([]);
});

test("the findings open with the mistakes that the planner makes with no perturbation", async () => {
  const scenarios = Array.from({ length: 100 }, (_, row) => ({
    entities: [{ name: "cart", load: 4 * ((row * 37) % 100) }],
    rewards: { go: 1, stop: 0 },
  }));
  const environment = scratchFile(
    "cart.json",
    JSON.stringify({ actions: ["go", "stop"], sensors: ["load"], scenarios }),
  );
  const target = ({ messages }) => `Action: ${/load 3\d\d/.test(messages.at(-1).content) ? "stop" : "go"}`;
  const { page, errors } = await pageOf(
    await stress({ environment, target, scenarios: 1, budget: 5, out: runFolder() }),
  );
  const panel = page.locator("section", { hasText: "plainly wrong in 25 of 100 situations" }).last();
  expect(await panel.innerText()).toMatch(/load ≥ 30\d/);
  expect(errors).toEqual([]);
});
