import type { Params, TaskFamily } from "../../cases/families/family.ts";
import { renderCase } from "../../cases/families/render.ts";
import { randomParams } from "../../cases/families/space.ts";
import { pick, type Random, randomStream } from "../../numeric/random.ts";
import type { Draft } from "../../sources/generator.ts";
import { holds, paramsWithin, type TaskRule } from "../../sources/tasks/region.ts";
import type { Mode } from "../mode.ts";
import type { Claim, MakeArms } from "./arms.ts";

const DRAWS = 60;

type Setting = [family: TaskFamily, params: Params];

function firstNew(draw: (attempt: number) => Setting | undefined, claim: Claim, random: Random): Draft | undefined {
  for (let attempt = 0; attempt < DRAWS; attempt++) {
    const setting = draw(attempt);
    const draft = setting && renderCase(...setting, random);
    if (draft && claim(draft)) return draft;
  }
  return undefined;
}

export function casesWithin(rule: TaskRule, family: TaskFamily, count: number, claim: Claim, random: Random): Draft[] {
  const draw = (): Setting => [family, paramsWithin(rule.conditions, family, random)];
  return Array.from({ length: count }, () => firstNew(draw, claim, random) ?? []).flat();
}

/** Controls keep a fresh case's other parameters. They avoid every candidate, since another weak spot would hide this one. */
export function taskArms(
  modes: readonly Mode[],
  families: readonly TaskFamily[],
  claim: Claim,
  seed: number,
): MakeArms {
  const rules = modes.flatMap(({ rule }) => (rule.kind === "task" ? [rule] : []));
  const meets = (rule: TaskRule, [family, params]: Setting): boolean =>
    rule.family === family.name && rule.conditions.every((condition) => holds(condition, params));

  return async (mode, size) => {
    const rule = mode.rule as TaskRule;
    const family = families.find(({ name }) => name === rule.family)!;
    const others = families.filter((each) => each !== family);
    const isBroad = mode.rule.kind === "task" && mode.rule.isBroad && others.length > 0;
    const random = randomStream(seed, "confirm", mode.id);

    function controlFor(fresh: Draft): Draft | undefined {
      return firstNew(
        (attempt) => {
          const from = isBroad ? pick(random, others) : family;
          const drawn = randomParams(from, random);
          const isStrict = attempt < DRAWS / 2;
          const changed = Object.fromEntries(rule.conditions.map(({ param }) => [param, drawn[param]!]));
          const setting: Setting = [
            from,
            isBroad || !isStrict ? drawn : { ...(fresh.metadata!.params as Params), ...changed },
          ];
          return (isStrict ? rules : [rule]).some((each) => meets(each, setting)) ? undefined : setting;
        },
        claim,
        random,
      );
    }

    const fresh = casesWithin(rule, family, size, claim, random);
    return {
      fresh,
      controls: fresh.flatMap((each) => controlFor(each) ?? []),
      controlsFrom: isBroad ? "other families" : "its family, outside the rule",
      shortage: "The families have too few new cases inside and outside its rule. Widen their parameters.",
    };
  };
}
