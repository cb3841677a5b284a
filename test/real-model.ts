import type { TestContext } from "vitest";
import { DownloadError } from "../src/models/local/hub.ts";

export const REAL_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const REAL_TOOL_MODEL = "ibm-granite/granite-4.0-350m";
export const REAL_EMBEDDER = "Xenova/all-MiniLM-L6-v2";

/** Opens a real model for one test. Only a refused download skips the test; any other error fails it. */
export async function openOrSkip<Opened extends { close?(): Promise<void> }>(
  context: TestContext,
  open: () => Promise<Opened>,
) {
  try {
    const opened = await open();
    context.onTestFinished(() => opened.close?.());
    return opened;
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    return skipLoudly(context, error);
  }
}

export function skipLoudly(context: TestContext, error: DownloadError): never {
  process.stderr.write(`\nSKIPPED, NOT CHECKED ON A REAL MODEL: ${context.task.name}\n${error.message}\n\n`);
  return context.skip(error.message);
}
