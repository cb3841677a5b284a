import type { ActiveRun } from "../runs/active-run.ts";
import type { CallIntent } from "../runs/call-ledger.ts";
import { RunStopped } from "../runs/run-stopped.ts";
import type { Admitted } from "../runs/spending.ts";
import type { Retrying, Usage } from "./model.ts";
import { ProviderError } from "./provider-error.ts";

/** The weight of errors in a row that stops a run. */
const ERROR_STREAK_LIMIT = 24;

/** An error weighs more the longer it took: a retryable one has already outlasted its retries. */
function weightOf({ kind, retryable }: ProviderError): number {
  return kind === "timeout" ? 8 : retryable ? 3 : 1;
}

/** Bytes over three: more than most text needs, since a cap should err on the safe side. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

export type SendCall = <Result extends { usage: Usage }>(
  intent: CallIntent,
  send: (retrying: Retrying) => Promise<Result>,
  /** What to keep of the result. It runs before the result is used. */
  save: (result: Result) => unknown,
) => Promise<Result>;

/** Sends one model's calls through the run's ledger, and stops the run when no later call could succeed. */
export function callSender(run: ActiveRun): SendCall {
  let errorStreak = 0;
  let sent = 0;
  let latestAnswered = 0;

  function stopFor(error: ProviderError, model: string, isOwnFault: boolean): RunStopped | undefined {
    if (error.fatal) return run.stop(new RunStopped("provider", error.message, error.kind !== "quota"));
    if (isOwnFault) return undefined;
    errorStreak += weightOf(error);
    if (errorStreak < ERROR_STREAK_LIMIT) return undefined;
    return run.stop(new RunStopped("provider", `${model} keeps failing. Its last error: ${error.message}`));
  }

  function retryingOf(call: Admitted): Retrying {
    return {
      stopSignal: run.stopSignal,
      beforeRetry(error) {
        if (error.kind !== "timeout" || call.chargeLostAttempt()) return;
        throw run.stop(
          new RunStopped("max-usd", "A call timed out, and trying it again could pass the cap. Raise --max-usd."),
        );
      },
    };
  }

  return (intent, send, save) =>
    run.withCall(intent, async (call) => {
      const place = ++sent;
      try {
        const result = await send(retryingOf(call));
        call.finish("replied", result.usage, save(result));
        errorStreak = 0;
        latestAnswered = Math.max(latestAnswered, place);
        return result;
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        // A provider may bill a call that we stopped waiting for.
        const usage = error.details.usage ?? {
          inputTokens: 0,
          outputTokens: 0,
          usd: error.kind === "timeout" ? intent.reservedUsd : 0,
        };
        // If such errors counted as an outage, every resume would ask them again and stop at the same place.
        const isOwnFault =
          latestAnswered > place || (error.kind === "bad-request" && run.store.calls.hasFailed(intent.key));
        call.finish("failed", usage, { kind: error.kind, message: error.message });
        const stop = stopFor(error, intent.model, isOwnFault);
        // A call that a stop cut short has not had its retries, so it is left for a resume and is no error.
        if (run.stopSignal.aborted) run.throwIfStopped();
        throw stop ?? error;
      }
    });
}
