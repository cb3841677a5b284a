import { createAnthropic } from "@ai-sdk/anthropic";
import type { Model } from "../model.ts";
import type { Spec } from "../spec.ts";
import { priceOf } from "./prices.ts";
import { sdkFetch, sdkModel } from "./sdk-model.ts";
import { serviceOf } from "./service.ts";

export async function openAnthropic(spec: Spec): Promise<Model> {
  const service = serviceOf(spec);
  const credential =
    service.keyVariable === "ANTHROPIC_AUTH_TOKEN" ? { authToken: service.key } : { apiKey: service.key };
  const provider = createAnthropic({ ...credential, baseURL: service.baseUrl.href, fetch: sdkFetch(service) });
  return sdkModel(service, provider.languageModel(spec.name), await priceOf(spec, service));
}
