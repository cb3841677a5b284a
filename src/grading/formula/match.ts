/** `undefined` when it is not known. */
export type Match = boolean | undefined;

export function allOf(matches: Match[]): Match {
  if (matches.includes(false)) return false;
  return matches.includes(undefined) ? undefined : true;
}

export function anyOf(matches: Match[]): Match {
  return matches.includes(true) || (matches.includes(undefined) ? undefined : false);
}
