import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";

/** Set WEAKSPOT_CHROMIUM where the browser is somewhere else. */
export function launch() {
  return chromium.launch({ executablePath: process.env.WEAKSPOT_CHROMIUM ?? "/usr/bin/chromium" });
}

/** Opens a served page or an offline file, and collects what it requests and what goes wrong. */
export async function openPage(browser: Browser, urlOrFile: string, look: { dark?: boolean; narrow?: boolean } = {}) {
  const page = await browser.newPage({
    colorScheme: look.dark ? "dark" : "light",
    viewport: look.narrow ? { width: 390, height: 800 } : { width: 1200, height: 800 },
  });
  const requests: string[] = [];
  const errors: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  const url = urlOrFile.startsWith("http:") ? urlOrFile : pathToFileURL(urlOrFile).href;
  await page.goto(url);
  const screenshot = (path: string) => page.screenshot({ path, fullPage: true });
  return { page, url, requests, errors, screenshot };
}
