const ALPHABET = [..."abcdefghijklmnopqrstuvwxyz"];

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** Every language with a two-letter code that `Intl` has data for. */
const languages = once(() =>
  Intl.NumberFormat.supportedLocalesOf(ALPHABET.flatMap((first) => ALPHABET.map((second) => first + second))),
);

function listWords(type: Intl.ListFormatType): Set<string> {
  const parts = languages().flatMap((code) => new Intl.ListFormat(code, { type }).formatToParts(["A", "B"]));
  return new Set(parts.filter((part) => part.type === "literal").map(({ value }) => value.trim()));
}

const conjunctions = once(() => listWords("conjunction"));

/** Whether a word means "and" in some language. */
export function meansAnd(word: string): boolean {
  return conjunctions().has(word);
}
