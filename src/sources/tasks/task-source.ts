import { type Case, type Draft, fullQuestion } from "../../core/case.ts";
import type { Claim } from "../../core/mode.ts";
import { type Params, taskOf } from "../../core/origin.ts";
import { matcherOf } from "../../features/rule.ts";
import { SHAPE_FEATURES } from "../../features/shape.ts";
import { slicesOf } from "../../features/slices.ts";
import { QUESTION, textFeatures } from "../../features/text.ts";
import { pick, type Random, randomStream } from "../../numeric/random.ts";
import type { Draw, Source } from "../source.ts";
import type { TaskFamily } from "./families/family.ts";
import { renderCase } from "./families/render.ts";
import { randomParams } from "./families/space.ts";
import { paramOf, paramsWithin } from "./region.ts";
import { easiest, justOutside, smallerSettings } from "./smaller-tasks.ts";
import { paramDistance, taskGenerator } from "./task-generator.ts";
import { taskRegions, taskRuleOf } from "./task-rules.ts";

/** Renderings tried for each case. */
const DRAWS = 60;

/** A family's words and lengths only restate its name and parameters. These can cut across families. */
const FEATURES = [...SHAPE_FEATURES, ...textFeatures(QUESTION)].filter(({ id }) =>
  ["answer", "answer-format", "number-format", "characters"].includes(id),
);

type Setting = [family: TaskFamily, params: Params];

/** Up to `count` new cases that `fits` accepts. `settingFor` is told which case it is for, and how often that has missed. */
function drawCases(
  { count, isFree }: Draw,
  random: Random,
  settingFor: (index: number, attempt: number) => Setting,
  fits: (draft: Draft, attempt: number) => boolean,
): Draft[] {
  const drawn = new Map<string, Draft>();
  for (let index = 0; index < count; index++) {
    for (let attempt = 0; attempt < DRAWS; attempt++) {
      const draft = renderCase(...settingFor(index, attempt), random);
      if (!fits(draft, attempt) || drawn.has(fullQuestion(draft)) || !isFree(draft)) continue;
      drawn.set(fullQuestion(draft), draft);
      break;
    }
  }
  return [...drawn.values()];
}

export function taskSource(families: readonly TaskFamily[], seed: number, minFailures?: number): Source {
  const generator = taskGenerator(families);
  const familyOf = (draft: Draft): TaskFamily => families.find(({ name }) => name === taskOf(draft)!.family)!;
  const conditionsOf = ({ rule }: Claim) => taskRuleOf(rule)?.conditions ?? [];
  // Every rendering draws the same numbers, so that twins read alike.
  const rendered = ({ id }: Claim, like: Case, settings: Params[]): Draft[] =>
    settings.map((params) => renderCase(familyOf(like), params, randomStream(seed, "shrink", id)));

  return {
    seeds: generator,
    search: generator,
    survey(graded) {
      const cases = graded.map((each) => each.case);
      const slices = slicesOf(cases, { features: FEATURES, topicsIn: [] }, randomStream(seed, "topics"));
      return { cases, slices, groupOf: ({ id }) => id, regions: (rows) => taskRegions(rows, families, minFailures) };
    },
    groupOf: ({ id }) => id,
    matcher: ({ rule }) => matcherOf(rule),

    async inside(claim, draw) {
      const random = randomStream(seed, draw.purpose, claim.id);
      const name = taskRuleOf(claim.rule)?.family;
      const homes = families.filter((family) => name === undefined || family.name === name);
      const settingFor = (): Setting => {
        const family = pick(random, homes);
        return [family, paramsWithin(conditionsOf(claim), family, random)];
      };
      return { fresh: drawCases(draw, random, settingFor, matcherOf(claim.rule)) };
    },
    // A control keeps a fresh case's family and other parameters, unless the mode is that whole family.
    async outside(claim, { like, rivals, ...draw }) {
      const random = randomStream(seed, draw.purpose, claim.id, "controls");
      const name = taskRuleOf(claim.rule)?.family;
      const elsewhere =
        name !== undefined && claim.within.length === 0 && families.filter((each) => each.name !== name);
      const [isInside, isComparable] = [matcherOf(claim.rule), matcherOf(claim.within)];
      const avoided = rivals.map(({ rule }) => matcherOf(rule));
      const isStrict = (attempt: number): boolean => attempt < DRAWS / 2;
      const settingFor = (index: number, attempt: number): Setting => {
        const model = like[index % like.length]!;
        const family = elsewhere ? pick(random, elsewhere) : familyOf(model);
        const drawn = randomParams(family, random);
        const changed = Object.fromEntries(
          conditionsOf(claim)
            .map(paramOf)
            .map((param) => [param, drawn[param]!]),
        );
        return [family, elsewhere || !isStrict(attempt) ? drawn : { ...taskOf(model)!.params, ...changed }];
      };
      const fits = (draft: Draft, attempt: number): boolean =>
        isComparable(draft) && !isInside(draft) && !(isStrict(attempt) && avoided.some((holds) => holds(draft)));
      return like.length === 0 ? [] : drawCases(draw, random, settingFor, fits);
    },
    controlsFrom({ rule, within }) {
      if (!taskRuleOf(rule)) return "the same families, outside the rule";
      return within.length === 0 ? "other families" : "its family, outside the rule";
    },
    shortage: () => "The families have too few new cases inside its rule. Widen their parameters.",

    sizeOf(claim, testCase) {
      const family = familyOf(testCase);
      return paramDistance(family, taskOf(testCase)!.params, easiest(family, conditionsOf(claim)));
    },
    smaller(claim, testCase) {
      const drafts = rendered(
        claim,
        testCase,
        smallerSettings(familyOf(testCase), taskOf(testCase)!.params, conditionsOf(claim)),
      );
      // A step past a parameter's edge shows where the mode ends. Losing any other trait shows nothing.
      return taskRuleOf(claim.rule) ? drafts : drafts.filter(matcherOf(claim.rule));
    },
    justOutside: (claim, testCase) =>
      rendered(claim, testCase, justOutside(familyOf(testCase), taskOf(testCase)!.params, conditionsOf(claim))),
  };
}
