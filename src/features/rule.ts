import type { Draft } from "../core/case.ts";
import type { Condition, Rule } from "../core/rule.ts";
import { behaviourFeature } from "./behaviours/features.ts";
import { CHANGE_FEATURE } from "./change.ts";
import { columnFeature, columnText, numberColumn, sizeFeature, timeColumn } from "./columns.ts";
import { expectedFeature, TASK_FEATURES } from "./expected.ts";
import type { Feature } from "./feature.ts";
import { FORMAT_1_TRAIT } from "./format-1-traits.ts";
import { labelledFeature } from "./labelled.ts";
import { type Nearness, nearnessFeature } from "./nearness.ts";
import { phraseFeatures } from "./phrases.ts";
import { parameterFeature, SHAPE_FEATURES } from "./shape.ts";
import { CONVERSATION, QUESTION, textFeatures } from "./text.ts";
import { topicFeature } from "./topics.ts";

export type Matcher = (testCase: Draft) => boolean;

const NAMED: Record<string, (name: string, condition: Condition) => Feature> = {
  param: parameterFeature,
  column: (name, condition) =>
    (condition.min ?? condition.max) === undefined ? columnFeature(name) : numberColumn(name, condition),
  time: timeColumn,
  size: sizeFeature,
  label: labelledFeature,
};

/** The feature that a stored condition speaks of. */
export function featureOf(condition: Condition, nearness?: Nearness): Feature {
  const { feature: id, terms, around, oneOf } = condition;
  if (around) return nearnessFeature(nearness?.(around));
  const behaviour = behaviourFeature(condition);
  if (behaviour) return behaviour;
  const [, kind, name] = /^(param|column|size|label|time):(.*)$/s.exec(id) ?? [];
  if (kind) return NAMED[kind]!(name!, condition);
  const column = /@column:(.*)$/s.exec(id)?.[1];
  const field = column !== undefined ? columnText(column) : id.endsWith(CONVERSATION.suffix) ? CONVERSATION : QUESTION;
  const known = [
    ...TASK_FEATURES,
    ...SHAPE_FEATURES,
    ...textFeatures(field),
    ...phraseFeatures(field, oneOf),
    topicFeature(field, terms),
    CHANGE_FEATURE,
    FORMAT_1_TRAIT,
  ];
  return expectedFeature(id) ?? known.find((feature) => feature.id === id)!;
}

/** Values are compared as text, so that a rule found in JSON also fits the same rows saved as CSV. */
function valueTest({
  min = -Infinity,
  max = Infinity,
  oneOf,
  noneOf,
}: Condition): (value: ReturnType<Feature["read"]>) => boolean {
  const named = new Set((oneOf ?? noneOf)?.map(String));
  return (value) => {
    if (value === undefined) return false;
    if (!oneOf && !noneOf) return Number(value) >= min && Number(value) <= max;
    const isNamed = typeof value === "object" ? value.some((each) => named.has(each)) : named.has(String(value));
    return isNamed === (oneOf !== undefined);
  };
}

/** A rule's test of membership. Without `nearness`, no case meets a rule that needs embeddings. */
export function matcherOf(rule: Rule, nearness?: Nearness): Matcher {
  const tests = rule.map((condition) => ({ read: featureOf(condition, nearness).read, test: valueTest(condition) }));
  return (testCase) => tests.every(({ read, test }) => test(read(testCase)));
}

export function needsEmbeddings(rule: Rule): boolean {
  return rule.some(({ around }) => around);
}

/** The latest of its conditions' stages. It is above 0 for a rule on what an agent did. */
export function stageOf(rule: Rule): number {
  return Math.max(0, ...rule.map((condition) => behaviourFeature(condition)?.stage ?? 0));
}

/** Such as `subject = Geometry, in questions of 40 or more words`, or `plan = gold: repeats a call unchanged`. */
export function ruleWording(rule: Rule): string {
  const behaviours = rule.filter((condition) => stageOf([condition]) > 0);
  const done = behaviours.map((condition) => featureOf(condition).wording(condition)).join(", and ");
  return [whereWording(rule.filter((condition) => !behaviours.includes(condition))), done].filter(Boolean).join(": ");
}

function whereWording(rule: Rule): string {
  const phrases = rule.map((condition) => featureOf(condition).wording(condition));
  const clauses = phrases
    .filter((phrase) => phrase.startsWith("questions "))
    .map((phrase) => phrase.slice("questions ".length));
  // In this order each clause plainly speaks of the questions, and not of the clause before it.
  const placeOf = (clause: string): number =>
    /^(?:that|whose) /.test(clause) ? 2 : Number(clause.startsWith("with "));
  const joined = [0, 1, 2].map((place) => clauses.filter((clause) => placeOf(clause) === place).join(" and "));
  const asked = clauses.length > 0 && ["questions", ...joined].filter(Boolean).join(" ");
  const others = phrases.filter((phrase) => !phrase.startsWith("questions ")).join(" and ");
  return [others, asked].filter(Boolean).join(", in ");
}
