import type { Measurements } from "../measurements.ts";
import { exhaustiveStrategy, randomStrategy } from "./listing.ts";
import type { StressStrategy } from "./strategy.ts";
import { SurrogateStrategy } from "./surrogate.ts";
import { TREES, TreeStrategy } from "./tree.ts";

export function strategyFor(measured: Measurements): StressStrategy {
  const { strategy } = measured.settings;
  if (strategy === "surrogate") return new SurrogateStrategy(measured);
  if (strategy === "exhaustive") return exhaustiveStrategy(measured);
  return strategy === "random" ? randomStrategy(measured) : new TreeStrategy(measured, TREES[strategy]);
}
