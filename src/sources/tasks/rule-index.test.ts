import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "./region.ts";
import { RuleIndex } from "./rule-index.ts";

const value = fc.integer({ min: -3, max: 9 });
const style = fc.constantFrom("a", "b", true);
const condition = fc.oneof(
  fc.record({ feature: fc.constantFrom("param:x", "param:y"), min: value, max: value }),
  fc.record({ feature: fc.constant("param:style"), oneOf: fc.array(style, { maxLength: 2 }) }),
);
const anyRules = fc.array(fc.array(condition, { maxLength: 3 }));
const anySettings = fc.array(fc.record({ x: value, y: value, style }), { maxLength: 100, size: "max" });
const sumOver = (items, worth) => items.reduce((sum, item) => sum + worth(item), 0);
const covers = (rule, params) => Number(rule.every((each) => holds(each, params)));

test("the index agrees with matching each rule against each setting", () => {
  fc.assert(
    fc.property(anyRules, anySettings, (rules, settings) => {
      const index = new RuleIndex(rules);
      const listed = rules.map((_, rule) => ({ rule }));
      expect([...index.counts(settings)]).toEqual(rules.map((rule) => sumOver(settings, (each) => covers(rule, each))));
      expect(index.covering(settings, listed)).toEqual(
        settings.map((each) => listed.filter(({ rule }) => covers(rules[rule], each))),
      );
    }),
    { seed: 1 },
  );
});
