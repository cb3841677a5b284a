export interface Check {
  name: string;
  /** Returns what was measured. Throws if it is out of tolerance. */
  run(): string | Promise<string>;
}

/** One part of Weakspot that has reference data. */
export interface Subject {
  name: string;
  /** Whether parsed JSON is meant for this subject. File names play no part. */
  recognises(content: unknown): boolean;
  /** Throws if the content is malformed. */
  checks(content: unknown): Check[];
}

/** Returns `measure` if it is within tolerance, and otherwise fails the check with it. */
export function within(isWithin: boolean, measure: string): string {
  if (!isWithin) throw new Error(measure);
  return measure;
}
