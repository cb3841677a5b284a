/** Answers a built-in family's question from its text alone. Solvers share no code with the families. */
export type Solver = (question: string, choices: string[]) => string | number | bigint | boolean;

export function parts(text: string, pattern: RegExp) {
  const match = pattern.exec(text);
  if (!match) throw new Error(`${pattern} does not match: ${text}`);
  return match.slice(1);
}

export function allParts(text: string, pattern: RegExp) {
  return [...text.matchAll(pattern)].map((match) => match.slice(1));
}

/** Fails on a tie as well as on no answer. */
export function only<Item>(items: Item[]) {
  if (items.length !== 1) throw new Error(`expected one answer, found ${JSON.stringify(items)}`);
  return items[0];
}
