import type { Reply } from "../src/models/model.ts";

/** What a scripted model says. Each function here puts it in one provider's words. */
export interface Said {
  text: string;
  reasoning?: string;
  finish?: Reply["finish"];
  usage?: { inputTokens: number; outputTokens: number };
}

const USAGE = { inputTokens: 10, outputTokens: 5 };

export function chatCompletions(said: Said, reasoningField = "reasoning_content") {
  const { text, reasoning, finish = "stop", usage = USAGE } = said;
  const words = finish === "refusal" ? { content: null, refusal: text } : { content: text || null, refusal: null };
  return {
    id: "chatcmpl-1",
    object: "chat.completion",
    choices: [
      {
        index: 0,
        message: { role: "assistant", ...words, [reasoningField]: reasoning },
        finish_reason: { stop: "stop", length: "length", refusal: "stop", filtered: "content_filter" }[finish],
      },
    ],
    usage: {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  };
}

export function anthropicMessage({ text, reasoning, finish = "stop", usage = USAGE }: Said) {
  return {
    id: "msg_1",
    type: "message",
    role: "assistant",
    content: [
      ...(reasoning ? [{ type: "thinking", thinking: reasoning, signature: "c2ln" }] : []),
      ...(text ? [{ type: "text", text }] : []),
    ],
    stop_reason: { stop: "end_turn", length: "max_tokens", refusal: "refusal", filtered: "refusal" }[finish],
    stop_sequence: null,
    usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
  };
}

export function geminiContent({ text, reasoning, finish = "stop", usage = USAGE }: Said) {
  const parts = [...(reasoning ? [{ text: reasoning, thought: true }] : []), ...(text ? [{ text }] : [])];
  const thoughtsTokenCount = reasoning ? usage.outputTokens - 1 : 0;
  return {
    candidates: [
      {
        content: { role: "model", ...(parts.length > 0 && { parts }) },
        finishReason: { stop: "STOP", length: "MAX_TOKENS", refusal: "SAFETY", filtered: "SAFETY" }[finish],
      },
    ],
    usageMetadata: {
      promptTokenCount: usage.inputTokens,
      candidatesTokenCount: usage.outputTokens - thoughtsTokenCount,
      thoughtsTokenCount,
      totalTokenCount: usage.inputTokens + usage.outputTokens,
    },
  };
}

export function ollamaChat({ text, reasoning, finish = "stop", usage = USAGE }: Said) {
  return {
    message: { role: "assistant", content: text, thinking: reasoning },
    done: true,
    done_reason: finish === "length" ? "length" : "stop",
    prompt_eval_count: usage.inputTokens,
    eval_count: usage.outputTokens,
  };
}

export function openAiResponse({ text, finish = "stop", usage = USAGE }: Said, annotations: object[] = []) {
  const reason = { length: "max_output_tokens", filtered: "content_filter" }[finish as string];
  const part = finish === "refusal" ? { type: "refusal", refusal: text } : { type: "output_text", text, annotations };
  return {
    id: "resp_1",
    object: "response",
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    error: null,
    output: [{ type: "message", role: "assistant", content: [part] }],
    usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
  };
}
