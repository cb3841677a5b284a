export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** A run's say in a call's retries. */
export interface Retrying {
  /** Once it is aborted, no further attempt is made. */
  stopSignal: AbortSignal;
  /** Told of each failed attempt that would be repeated. It may throw to prevent that. */
  beforeRetry(error: { kind: string }): void;
}

export interface ModelRequest {
  messages: Message[];
  temperature?: number;
  maxTokens?: number;
  /** Makes sampling repeatable for local models, also on a worker. Never sent to a service. */
  seed?: number;
  /** What the messages ask about. Only the synthetic model gets it, here or on a worker. */
  subject?: unknown;
  /** Lets a model that `canSearch` use its provider's web search. Other models ignore it. */
  webSearch?: boolean;
  signal?: AbortSignal;
  retrying?: Retrying;
}

export interface Usage {
  inputTokens: number;
  /** Includes reasoning tokens, since they are billed as output. */
  outputTokens: number;
  /** `null` when the price is unknown, which is not the same as free. */
  usd: number | null;
}

export interface Reply {
  /** The answer alone. Reasoning never appears here. */
  text: string;
  reasoning?: string;
  /** `length`: cut off by a token limit. `refusal`: the model declined. `filtered`: the provider withheld the reply. */
  finish: "stop" | "length" | "refusal" | "filtered";
  usage: Usage;
  /** The pages that a web search's answer cites. Absent when it cites none. */
  sources?: { url: string; title?: string }[];
  /** Things the user should hear once, such as a setting that the provider ignored. */
  warnings?: string[];
}

export interface Model {
  /** The spec it was opened from, with any credentials removed. */
  readonly spec: string;
  /** How many calls it can usefully serve at once, when that is known. */
  readonly concurrency?: number;
  /** Whether it acts on a request's `webSearch`. */
  readonly canSearch?: boolean;
  /** Rejects with a `ProviderError`, or with the signal's reason when it is aborted. */
  generate(request: ModelRequest): Promise<Reply>;
  /** The price of a call of this size, or `null` when it is unknown. */
  price(inputTokens: number, outputTokens: number): number | null;
  close?(): Promise<void>;
}

export interface Embeddings {
  /** One vector of length 1 for each text, in order. */
  vectors: Float32Array[];
  usage: Usage;
}

export interface Embedder {
  readonly spec: string;
  /** Runs in this process at no charge, so its work is not counted among a run's calls. */
  readonly builtIn: boolean;
  embed(texts: string[], signal?: AbortSignal): Promise<Embeddings>;
  price(inputTokens: number): number | null;
  close?(): Promise<void>;
}

/** Told how a long preparation is going, such as a download. `done` and `total` are bytes. */
export type DownloadListener = (progress: { label: string; done: number; total: number }) => void;
