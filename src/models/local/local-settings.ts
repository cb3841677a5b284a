import { z } from "zod";
import { InputError } from "../../input/input-error.ts";
import type { ModelSettings } from "../model.ts";

const Sampling = z.object({
  top_k: z.int().min(0).default(0),
  top_p: z.number().min(0).max(1).default(1),
  min_p: z.number().min(0).max(1).default(0),
});

/** A role's settings, as a model in this process can apply them. */
export interface LocalSettings {
  /** Absent for the template's own default. */
  thinks?: boolean;
  sampling: { topK: number; topP: number; minP: number };
  /** One for each setting that has no effect. */
  warnings: string[];
}

export function localSettings(spec: string, settings: ModelSettings, hasThinkingSwitch: boolean): LocalSettings {
  const { reasoning, body = {}, headers = {} } = settings;
  const { data, error } = Sampling.safeParse(body);
  if (error) {
    throw new InputError(`${spec}: correct the body setting (${z.prettifyError(error).replace(/\s+/g, " ")}).`);
  }
  const warnings = Object.keys(body)
    .filter((field) => !Object.hasOwn(Sampling.shape, field))
    .map((field) => `${spec} ignores the body field ${field}.`);
  if (Object.keys(headers).length > 0) warnings.push(`${spec} runs in this process, and ignores headers.`);
  const thinks = reasoning === undefined ? undefined : reasoning !== "none" && reasoning !== 0;
  if (thinks !== undefined && !hasThinkingSwitch) {
    warnings.push(`${spec} ignores the reasoning setting, since its chat template has no switch for thinking.`);
  } else if (thinks) {
    warnings.push(`${spec} can only turn thinking on or off, so "reasoning: ${reasoning}" turns it on.`);
  }
  return { thinks, sampling: { topK: data.top_k, topP: data.top_p, minP: data.min_p }, warnings };
}
