import type { Feature } from "./feature.ts";

const PREFIX = "label:";

/** A property of the input that a model labels. It is worded to follow "The input", as in "mentions an earlier ticket". */
export function labelledFeature(property: string): Feature {
  return {
    id: `${PREFIX}${property}`,
    tier: "topic",
    type: "category",
    read: ({ labelled = {} }) => (Object.hasOwn(labelled, property) ? labelled[property] : undefined),
    wording: ({ oneOf }) => `questions whose text ${String(oneOf?.[0]) === "false" ? "lacks this: " : ""}${property}`,
  };
}

/** The properties that must be labelled before a case can be placed by these conditions. */
export function propertiesIn(conditions: readonly { feature: string }[]): string[] {
  return [
    ...new Set(conditions.flatMap(({ feature }) => (feature.startsWith(PREFIX) ? feature.slice(PREFIX.length) : []))),
  ];
}
