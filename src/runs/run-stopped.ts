/** Why a run ended before its work was done. */
export const EARLY_STOPS = ["max-calls", "max-usd", "provider", "generator", "undecided", "interrupted"] as const;
export type EarlyStop = (typeof EARLY_STOPS)[number];

/** Unwinds a run that has to stop. What it has done is on disk. */
export class RunStopped extends Error {
  override readonly name = "RunStopped";

  constructor(
    readonly reason: EarlyStop,
    message: string,
    /** The cause is a mistake in the command, such as a wrong address or key. */
    readonly badSetup = false,
  ) {
    super(message);
  }
}

export type LifeEvent =
  | { type: "run-start"; limits: { maxCalls?: number; maxUsd?: number; concurrency: number } }
  | { type: "run-end"; stopped: string; message?: string };

export interface WarningEvent {
  type: "warning";
  message: string;
}
