import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Spec } from "../spec.ts";
import { EFFORT_TOKENS } from "./effort.ts";
import type { Price } from "./prices.ts";
import { askSdk, type SdkProviderOptions, type SdkSearch, sdkFetch } from "./sdk-model.ts";
import type { Service } from "./service.ts";
import type { WireFormat, WireReply, WireRequest } from "./wire-format.ts";

interface GroundedBody {
  candidates?: { groundingMetadata?: { webSearchQueries?: string[]; groundingChunks?: { web?: WebPage }[] } }[];
}

interface WebPage {
  uri: string;
  title?: string;
}

const NEVER_THINKS = /gemini-(1|2\.0)\b|gemma-[1-3]/;

export function googleFormat(spec: Spec, service: Service, price: Price): WireFormat {
  const settings = { apiKey: service.key, baseURL: service.baseUrl.href, fetch: sdkFetch(service) };
  const model = createGoogleGenerativeAI(settings).languageModel(spec.name);
  const grounding = groundingFor(spec.name);
  return {
    canSearch: true,
    toolNames: /^[a-z_][\w.:-]{0,63}$/i,
    async ask(request) {
      const thinkingConfig = { ...thinkingFor(spec.name, request) };
      const thinks = !NEVER_THINKS.test(spec.name) && thinkingConfig.thinkingBudget !== 0;
      if (thinks && request.dialect.showsThoughts) thinkingConfig.includeThoughts = true;
      const google = Object.keys(thinkingConfig).length > 0 ? { thinkingConfig } : {};
      const search = request.webSearch ? grounding : undefined;
      const { reply, body } = await askSdk(service, price, request, { model, providerOptions: { google }, search });
      return withMalformedCall(reply, body);
    },
  };
}

function thinkingFor(name: string, { reasoning, warn }: WireRequest): SdkProviderOptions[string] {
  if (reasoning === undefined) return {};
  const isOff = reasoning === "none" || reasoning === 0;
  if (!isOff && typeof reasoning === "number") return { thinkingBudget: reasoning };
  // Gemini 2 takes a number of tokens, and later models a level.
  if (/gemini-2\b/.test(name)) return { thinkingBudget: isOff ? 0 : EFFORT_TOKENS[reasoning as "low"] };
  if (!isOff) return { thinkingLevel: reasoning };
  const thinkingLevel = name.includes("pro") ? "low" : "minimal";
  warn(`Its reasoning cannot be turned off, so it was set to "${thinkingLevel}".`);
  return { thinkingLevel };
}

/** Gemini leaves out a call that it cannot parse, and quotes it in the reason for stopping. */
function withMalformedCall(reply: WireReply, body: unknown): WireReply {
  const { candidates } = body as { candidates?: { finishReason?: string; finishMessage?: string }[] };
  const { finishReason, finishMessage } = candidates?.[0] ?? {};
  if (finishReason !== "MALFORMED_FUNCTION_CALL") return reply;
  return { ...reply, toolCalls: [...(reply.toolCalls ?? []), { name: "", arguments: finishMessage || finishReason }] };
}

function groundingFor(name: string): SdkSearch {
  // Gemini 2 has one fee for a grounded prompt. Later models have one for each query.
  const isBilledByPrompt = /gemini-2\b/.test(name);
  return {
    tool: { type: "provider", id: "google.google_search", name: "google_search", args: {} },
    read(body) {
      const grounding = (body as GroundedBody).candidates?.[0]?.groundingMetadata;
      const citations = (grounding?.groundingChunks ?? []).map(({ web }) => ({ url: web?.uri, title: web?.title }));
      const queries = grounding?.webSearchQueries?.filter(Boolean).length ?? 0;
      if (queries === 0 && citations.length === 0) return { searches: 0, citations };
      return { searches: isBilledByPrompt ? 1 : queries || undefined, citations };
    },
  };
}
