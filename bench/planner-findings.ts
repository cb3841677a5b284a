import { HARMLESS, PLANTED } from "../test/planted-situations.ts";

const [runs = 200, firstSeed = 1000] = process.argv.slice(2).map(Number);
const seeds = Array.from({ length: runs }, (_, index) => firstSeed + index);

console.log("| Synthetic planner | Outcome | Runs |\n| --- | --- | --- |");
for (const [name, isNamed] of Object.entries(PLANTED))
  console.log(`| ${name} | the rule is named | ${seeds.filter(isNamed).length} of ${runs} |`);
for (const [name, hasRule] of Object.entries(HARMLESS))
  console.log(`| ${name} | no rule is confirmed | ${seeds.filter((seed) => !hasRule(seed)).length} of ${runs} |`);
