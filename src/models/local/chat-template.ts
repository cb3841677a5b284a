import { randomUUID } from "node:crypto";
import { Template } from "@huggingface/jinja";
import { InputError, messageOf } from "../../input/input-error.ts";
import type { Message } from "../model.ts";
import { ProviderError } from "../provider-error.ts";

export interface PromptPiece {
  text: string;
  /** A special token that the template wrote. The same characters in a message are plain text. */
  isSpecial: boolean;
}

export interface TemplateSource {
  modelName: string;
  template: string | undefined;
  /** Such as `bos_token`. */
  variables: Record<string, string>;
  specialTokens: string[];
}

export function chatTemplate(source: TemplateSource): (messages: Message[]) => PromptPiece[] {
  const template = compile(source);
  const alternatives = source.specialTokens
    .filter((token) => token !== "")
    .sort((first, second) => second.length - first.length)
    .map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const special = new RegExp(`(${alternatives.join("|") || "(?!)"})`, "g");
  const marker = randomUUID();
  const placeholder = new RegExp(`${marker}(\\d+);`, "g");

  return (messages) => {
    const hidden: string[] = [];
    const masked = messages.map(({ role, content }) => ({
      role,
      content: content.replace(special, (token) => `${marker}${hidden.push(token) - 1};`),
    }));
    let prompt: string;
    try {
      prompt = template.render({ ...source.variables, messages: masked, add_generation_prompt: true });
    } catch (error) {
      throw new ProviderError("bad-request", `The chat template of ${source.modelName} refused: ${messageOf(error)}`);
    }
    return prompt.split(special).map((text, position) => ({
      text: text.replace(placeholder, (_, index: string) => hidden[Number(index)]!),
      isSpecial: position % 2 === 1,
    }));
  };
}

function compile({ modelName, template }: TemplateSource): Template {
  if (!template) {
    throw new InputError(`${modelName}: has no chat template. Name the model's instruction-tuned version.`);
  }
  try {
    return new Template(template);
  } catch (error) {
    throw new InputError(
      `${modelName}: its chat template could not be read (${messageOf(error)}). Correct it, or serve the model and use compat:.`,
    );
  }
}
