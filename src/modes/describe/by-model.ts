import type { GradedCase } from "../../grading/graded-case.ts";
import { ProviderError } from "../../models/provider-error.ts";
import type { Ask } from "../../models/recorded-model.ts";
import { writtenObjectIn } from "../../models/written-json.ts";
import { digest } from "../../runs/digest.ts";
import type { ModeText } from "../../sources/source.ts";
import type { Mode } from "../mode.ts";
import type { Evidence } from "./evidence.ts";
import { ANALYST_SYSTEM, errorPrompt, inductionPrompt } from "./prompts.ts";

/** `undefined` when no whole reply came, in which case the rules describe it instead. */
async function analyse(ask: Ask, prompt: string): Promise<string | undefined> {
  try {
    const { text, finish } = await ask(`analysis/${digest(prompt)}`, {
      messages: [
        { role: "system", content: ANALYST_SYSTEM },
        { role: "user", content: prompt },
      ],
      temperature: 0,
    });
    return (finish === "stop" && text.trim()) || undefined;
  } catch (error) {
    if (error instanceof ProviderError) return undefined;
    throw error;
  }
}

export function errorByModel(ask: Ask, failure: GradedCase): Promise<string | undefined> {
  return analyse(ask, errorPrompt(failure));
}

/** Boundary-aware induction (section 3.4). A reply in prose is taken as the description. */
export async function modeByModel(
  ask: Ask,
  evidence: Evidence,
  errors: Record<string, string>,
): Promise<Partial<ModeText> & Pick<Mode, "isDescribed">> {
  const reply = await analyse(ask, inductionPrompt(evidence, errors));
  const { title, description } = writtenObjectIn(reply ?? "") ?? { description: reply };
  const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
  return { ...(isText(title) && { title }), ...(isText(description) && { description, isDescribed: true }) };
}
