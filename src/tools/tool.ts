/** A function that the generator model may call while it writes or checks a case. */
export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema of its input, which is an object. */
  inputSchema?: Record<string, unknown>;
  /** A result that is not text is sent as JSON. A thrown error is fed back to the model. */
  // biome-ignore lint/suspicious/noExplicitAny: only the tool's own schema knows its input.
  run(input: any, context: { signal: AbortSignal }): unknown;
}
