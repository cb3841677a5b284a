import type { Params, TaskFamily } from "../../cases/families/family.ts";
import { renderCase, taskOf } from "../../cases/families/render.ts";
import { indexOfValue, isRange, valueAt } from "../../cases/families/space.ts";
import { type GradedCase, isFailure } from "../../grading/graded-case.ts";
import { randomStream } from "../../numeric/random.ts";
import type { Condition, TaskRule } from "../../sources/tasks/region.ts";
import { paramDistance } from "../../sources/tasks/task-generator.ts";
import { type Shrinker, smallest } from "./shrinker.ts";

const paramsOf = (graded: GradedCase): Params => taskOf(graded.case)!.params;

/** The easiest setting that meets the conditions. */
function easiest(family: TaskFamily, conditions: readonly Condition[]): Params {
  const params = Object.fromEntries(Object.entries(family.params).map(([name, space]) => [name, valueAt(space, 0)]));
  for (const each of conditions) params[each.param] = "oneOf" in each ? each.oneOf[0]! : each.min;
  return params;
}

/** Ranges halfway, rounded towards `to`. */
function halfway(family: TaskFamily, from: Params, to: Params): Params {
  const middle = (name: string): number => Math.floor((Number(from[name]) + Number(to[name])) / 2);
  return Object.fromEntries(
    Object.entries(family.params).map(([name, space]) => [name, isRange(space) ? middle(name) : from[name]!]),
  );
}

/** Each setting that is one step easier, the rule's own parameters first. */
function stepsDown(family: TaskFamily, params: Params, conditions: readonly Condition[]): Params[] {
  const names = new Set([...conditions.map(({ param }) => param), ...Object.keys(family.params)]);
  return [...names].flatMap((name) => {
    const index = indexOfValue(family.params[name]!, params[name]!);
    return index > 0 ? [{ ...params, [name]: valueAt(family.params[name]!, index - 1) }] : [];
  });
}

/** Each setting just past a rule's far edge. It makes a twin where the weak spot is at the easy end. */
function stepsOut(family: TaskFamily, params: Params, conditions: readonly Condition[]): Params[] {
  return conditions.flatMap((condition) => {
    const space = family.params[condition.param]!;
    const outside =
      "oneOf" in condition
        ? (space as Params[string][]).find((value) => !condition.oneOf.includes(value))
        : condition.max + 1;
    return outside !== undefined && indexOfValue(space, outside) >= 0
      ? [{ ...params, [condition.param]: outside }]
      : [];
  });
}

/** A task changes only through its parameters. Every rendering draws the same numbers, so that twins read alike. */
export function taskShrinker(families: readonly TaskFamily[], seed: number): Shrinker {
  return async ({ mode, failures, ask }) => {
    const { family: name, conditions } = mode.rule as TaskRule;
    const family = families.find((each) => each.name === name)!;
    const askAt = (params: Params) => ask(renderCase(family, params, randomStream(seed, "shrink", mode.id)));
    const corner = easiest(family, conditions);
    let current = smallest(failures, (each) => paramDistance(family, paramsOf(each), corner));

    // The rule says where the smallest failure should be, so that is tried first.
    for (const params of [corner, halfway(family, paramsOf(current), corner)]) {
      const result = await askAt(params);
      if (!result || !isFailure(result)) continue;
      current = result;
      break;
    }
    let hasTwin = false;
    for (let steps = stepsDown(family, paramsOf(current), conditions); steps.length > 0; ) {
      const result = await askAt(steps.shift()!);
      if (!result) return current;
      hasTwin = result.outcome === "passed" || (hasTwin && !isFailure(result));
      if (!isFailure(result)) continue;
      current = result;
      steps = stepsDown(family, paramsOf(current), conditions);
    }
    if (!hasTwin) for (const params of stepsOut(family, paramsOf(current), conditions)) await askAt(params);
    return current;
  };
}
