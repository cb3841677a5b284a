import { InputError } from "../input/input-error.ts";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

/** A table's cell holds a list or an object as JSON text. Any other value is returned as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function textOf(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new InputError(`${what} has more digits than a JSON number keeps. Put it in quotes.`);
  }
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  throw new InputError(`${what} is ${JSON.stringify(value)?.slice(0, 60)}. Write it as text or a number.`);
}
