import type { Params } from "../../core/origin.ts";
import type { Condition } from "../../core/rule.ts";
import { integer, pick, type Random } from "../../numeric/random.ts";
import type { TaskFamily } from "./families/family.ts";
import { isRange, randomParams, valuesCount } from "./families/space.ts";

const PARAMETER = "param:";

export function onParam(param: string, bounds: Pick<Condition, "min" | "max" | "oneOf">): Condition {
  return { feature: PARAMETER + param, ...bounds };
}

export function paramOf({ feature }: Condition): string {
  return feature.slice(PARAMETER.length);
}

/** A region of one family. Each condition is on a parameter, and has `oneOf` or both bounds. With none it is the whole family. */
export interface TaskRule {
  family: string;
  conditions: Condition[];
}

export function holds(condition: Condition, params: Params): boolean {
  const value = params[paramOf(condition)]!;
  return condition.oneOf
    ? condition.oneOf.includes(value)
    : Number(value) >= condition.min! && Number(value) <= condition.max!;
}

/** The share of the family's settings that meet the conditions. */
export function shareOf(conditions: readonly Condition[], family: TaskFamily): number {
  const size = (condition: Condition): number =>
    condition.oneOf ? condition.oneOf.length : condition.max! - condition.min! + 1;
  return conditions.reduce(
    (share, condition) => (share * size(condition)) / valuesCount(family.params[paramOf(condition)]!),
    1,
  );
}

export function paramsWithin(conditions: readonly Condition[], family: TaskFamily, random: Random): Params {
  const params = randomParams(family, random);
  for (const each of conditions)
    params[paramOf(each)] = each.oneOf ? pick(random, each.oneOf) : integer(random, each.min!, each.max!);
  return params;
}

/** Such as "multiply, digits ≥ 4". */
export function ruleText(conditions: readonly Condition[], family: TaskFamily): string {
  const spelled = conditions.map((condition) => {
    const param = paramOf(condition);
    const space = family.params[param]!;
    if (condition.oneOf) return `${param} = ${condition.oneOf.join(" or ")}`;
    const { min, max } = condition;
    if (min === max) return `${param} = ${min}`;
    if (isRange(space) && max === space.max) return `${param} ≥ ${min}`;
    return isRange(space) && min === space.min ? `${param} ≤ ${max}` : `${param} ${min} to ${max}`;
  });
  return [family.name, ...spelled].join(", ");
}
