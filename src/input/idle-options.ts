import { flagOf } from "./options.ts";

/** Options that have no effect while `when` holds. `why` completes "--flag has no effect …". */
export interface IdleRule {
  options: readonly string[];
  when: unknown;
  why: string;
}

const flagList = new Intl.ListFormat("en-GB");

/**
 * Warns of each option that was given and can do nothing in this run, once, with the first reason that holds. Returns
 * their names. `given` is the options before any default is filled in.
 */
export function warnOfIdleOptions(
  given: object,
  rules: readonly IdleRule[],
  onWarning?: (message: string) => void,
): string[] {
  const waiting = new Set(
    Object.entries(given).flatMap(([name, value]) => (value === undefined || value === false ? [] : name)),
  );
  return rules.flatMap(({ options, when, why }) => {
    const idle = when ? options.filter((name) => waiting.delete(name)) : [];
    if (idle.length > 0)
      onWarning?.(`${flagList.format(idle.map(flagOf))} ${idle.length > 1 ? "have" : "has"} no effect ${why}.`);
    return idle;
  });
}
