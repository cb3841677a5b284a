import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Model } from "../model.ts";
import type { Spec } from "../spec.ts";
import { priceOf } from "./prices.ts";
import { sdkFetch, sdkModel } from "./sdk-model.ts";
import { serviceOf } from "./service.ts";

export async function openGoogle(spec: Spec): Promise<Model> {
  const service = serviceOf(spec);
  const settings = { apiKey: service.key, baseURL: service.baseUrl.href, fetch: sdkFetch(service) };
  return sdkModel(service, createGoogleGenerativeAI(settings).languageModel(spec.name), await priceOf(spec, service));
}
