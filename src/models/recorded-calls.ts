import type { ActiveRun } from "../runs/active-run.ts";
import type { CallIntent } from "../runs/call-ledger.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import type { Usage } from "./model.ts";
import { ProviderError } from "./provider-error.ts";

/** Errors in a row that stop a run. A retryable one has already outlasted its retries, so it weighs three. */
const ERROR_STREAK_LIMIT = 24;

/** Bytes over three: more than most text needs, since a cap should err on the safe side. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

export type SendCall = <Result extends { usage: Usage }>(
  intent: CallIntent,
  send: () => Promise<Result>,
  /** What to keep of the result. It runs before the result is used. */
  save: (result: Result) => unknown,
) => Promise<Result>;

/** Sends one model's calls through the run's ledger, and stops the run when no later call could succeed. */
export function callSender(run: ActiveRun): SendCall {
  let errorStreak = 0;
  const sendNow: SendCall = async (intent, send, save) => {
    const record = run.admit(intent);
    try {
      const result = await send();
      record("replied", result.usage, save(result));
      errorStreak = 0;
      return result;
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      // A provider may bill a call that we stopped waiting for.
      const usd = error.kind === "timeout" ? intent.reservedUsd : 0;
      const usage = error.details.usage ?? { inputTokens: 0, outputTokens: 0, usd };
      record("failed", usage, { kind: error.kind, message: error.message });
      if (error.fatal) throw run.stop(new RunStopped("provider", error.message, error.kind !== "quota"));
      errorStreak += error.retryable ? 3 : 1;
      if (errorStreak >= ERROR_STREAK_LIMIT) {
        throw run.stop(new RunStopped("provider", `${intent.model} keeps failing. Its last error: ${error.message}`));
      }
      throw error;
    }
  };
  return (intent, send, save) => run.inSlot(() => sendNow(intent, send, save));
}
