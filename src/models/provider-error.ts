import type { Usage } from "./model.ts";

/** `fatal` kinds would fail every later call too, so they stop a run instead of filling it with errors. */
const KINDS = {
  timeout: { retryable: true, fatal: false },
  "rate-limit": { retryable: true, fatal: false },
  server: { retryable: true, fatal: false },
  /** The connection broke, or the body was not a reply. */
  "bad-reply": { retryable: true, fatal: false },
  unreachable: { retryable: true, fatal: true },
  auth: { retryable: false, fatal: true },
  quota: { retryable: false, fatal: true },
  "unknown-model": { retryable: false, fatal: true },
  /** This request was refused, for instance for its length. */
  "bad-request": { retryable: false, fatal: false },
  /** The user's own module or command threw, or the local runtime did. */
  crashed: { retryable: false, fatal: false },
} as const;

export type ProviderErrorKind = keyof typeof KINDS;

export interface ProviderErrorDetails {
  retryAfterMs?: number;
  /** What the failed call was billed, when the provider said. */
  usage?: Usage;
  /** The provider may have done the work, although no reply came. */
  mayBeBilled?: boolean;
}

/** A call that gave no reply. Its message says what to do next, and never holds a key. */
export class ProviderError extends Error {
  override readonly name = "ProviderError";
  readonly retryable: boolean;
  readonly fatal: boolean;

  constructor(
    readonly kind: ProviderErrorKind,
    message: string,
    readonly details: ProviderErrorDetails = {},
  ) {
    super(message);
    this.retryable = KINDS[kind].retryable;
    this.fatal = KINDS[kind].fatal;
  }
}
