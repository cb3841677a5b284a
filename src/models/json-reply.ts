/** The last JSON object in a model's reply, which may stand in a code fence or among prose. */
export function jsonObjectIn(text: string): Record<string, unknown> | undefined {
  let found: Record<string, unknown> | undefined;
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') {
      inString = depth > 0;
    } else if (character === "{") {
      if (depth++ === 0) start = index;
    } else if (character === "}" && depth > 0 && --depth === 0) {
      try {
        found = JSON.parse(text.slice(start, index + 1));
      } catch {
        // Braces in prose or code, not JSON.
      }
    }
  }
  return found;
}

/** Whether a reply opens with a JSON object, as opposed to prose that may mention one. */
export function isJsonReply(text: string): boolean {
  return /^\s*(?:```\w*\s*)?\{\s*"/.test(text);
}
