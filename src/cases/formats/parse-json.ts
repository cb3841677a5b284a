const STRING_OR_NON_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*")|\bNaN\b|-?\bInfinity\b/g;

/** Python writes a missing number as NaN, which JSON does not have. It is read as null. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(text.replace(STRING_OR_NON_NUMBER, (_, string?: string) => string ?? "null"));
  }
}
