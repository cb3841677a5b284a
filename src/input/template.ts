const PLACEHOLDER = /\{\{ *([\p{L}_][\p{L}\p{N}_ .-]{0,80}?) *\}\}/gu;

export function placeholdersIn(template: string): { name: string; line: number }[] {
  return template
    .split("\n")
    .flatMap((text, index) => [...text.matchAll(PLACEHOLDER)].map((match) => ({ name: match[1]!, line: index + 1 })));
}

/** Replaces each `{{name}}` in one pass, so braces inside a value stay text. */
export function fillTemplate(template: string, valueFor: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (_, name: string) => valueFor(name));
}
