import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { runHtml } from "../src/report/page/offline.ts";
import { serveRuns } from "../src/report/server/serve.ts";
import { scratchFile } from "./scratch.ts";

interface Look {
  dark?: boolean;
  narrow?: boolean;
  /** The place on the page to start at. */
  at?: Record<string, string>;
}

/** Set WEAKSPOT_CHROMIUM where the browser is somewhere else. */
export function launch() {
  return chromium.launch({ executablePath: process.env.WEAKSPOT_CHROMIUM ?? "/usr/bin/chromium" });
}

/** Gives a test file one browser. Its pages and servers are closed when the test that opened them ends. */
export function withBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  }, 120_000);
  afterAll(() => browser.close());

  /** Opens a served page or an offline file, and collects what it requests and what goes wrong. */
  async function opened(urlOrFile: string, { dark, narrow, at }: Look = {}) {
    const page = await browser.newPage({
      colorScheme: dark ? "dark" : "light",
      viewport: { width: narrow ? 390 : 1200, height: 800 },
    });
    onTestFinished(() => page.close());
    const requests: string[] = [];
    const errors: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") errors.push(message.text());
    });
    const url = urlOrFile.startsWith("http:") ? urlOrFile : pathToFileURL(urlOrFile).href;
    await page.goto(at ? `${url}#${new URLSearchParams(at)}` : url);
    await page.locator(".card, .stat").first().waitFor();
    return { page, url, requests, errors };
  }

  async function live(runs: string | string[], look?: Look) {
    const viewer = await serveRuns([runs].flat());
    onTestFinished(viewer.close);
    return { viewer, ...(await opened(viewer.url, look)) };
  }

  async function offline(run: string, look?: Look) {
    return opened(scratchFile("report.html", (await runHtml(run)).html), look);
  }

  return { opened, live, offline };
}

export const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).first().click();

export const card = (page: Page, name: string) =>
  page.locator(".card", { has: page.getByRole("heading", { name, exact: true }) });

/** The start of the text of whatever scrolls sideways: the page, or a table or block within it. */
export function sideways(page: Page) {
  return page
    .locator("html, .scroll, pre, nav")
    .evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent!.slice(0, 40)),
    );
}
