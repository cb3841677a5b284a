/** Stands in a run's settings for a value that a program passed in, and must pass again to resume. */
const SUPPLIED = "(supplied by a program)";

/** How an option that may be a function or a list is stored. */
export function storedAs(value: unknown): string | undefined {
  return value === undefined || typeof value === "string" ? value : SUPPLIED;
}

export function isSupplied(stored: string | undefined): boolean {
  return stored === SUPPLIED;
}
