import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Model } from "../model.ts";
import type { Spec } from "../spec.ts";
import { priceOf } from "./prices.ts";
import { askSdk, type SdkSearch, sdkFetch } from "./sdk-model.ts";
import { serviceOf } from "./service.ts";

interface GroundedBody {
  candidates?: { groundingMetadata?: { webSearchQueries?: string[]; groundingChunks?: { web?: WebPage }[] } }[];
}

interface WebPage {
  uri: string;
  title?: string;
}

export async function openGoogle(spec: Spec): Promise<Model> {
  const service = serviceOf(spec);
  const price = await priceOf(spec, service);
  const settings = { apiKey: service.key, baseURL: service.baseUrl.href, fetch: sdkFetch(service) };
  const model = createGoogleGenerativeAI(settings).languageModel(spec.name);
  const search = groundingFor(spec.name);
  return {
    spec: service.spec,
    canSearch: true,
    price,
    generate: async (request) =>
      (await askSdk(service, model, price, request, request.webSearch ? search : undefined)).reply,
  };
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
