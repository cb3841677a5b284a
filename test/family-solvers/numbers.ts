import { allParts, only, parts, type Solver } from "./solver.ts";

/** A decimal's exact value, in units of 10^-12. */
function scaled(text: string) {
  const [whole, fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(12, "0"));
}
const decimal = (units: bigint) => Number(`${units}e-12`);
const integers = (text: string) => text.match(/\d+/g).map(BigInt);

function exactQuotient(dividend: bigint, divisor: bigint) {
  if (dividend % divisor !== 0n) throw new Error(`${dividend} / ${divisor} needs rounding`);
  return dividend / divisor;
}

const UNIT_SIZES = [
  { millimeter: 1, centimeter: 10, meter: 1e3, kilometer: 1e6 },
  { milligram: 1, gram: 1e3, kilogram: 1e6, "metric ton": 1e9 },
  { second: 1, minute: 60, hour: 3600, day: 86400, week: 604800 },
  { inch: 1, inche: 1, foot: 12, feet: 12, yard: 36, mile: 63360 },
];

export const numberSolvers: Record<string, Solver> = {
  add: (question) =>
    question
      .replaceAll(" ", "")
      .match(/-?\d+/g)
      .map(BigInt)
      .reduce((a, b) => a + b),
  multiply: (question) => integers(question).reduce((a, b) => a * b),
  divide(question) {
    const [a, b] = integers(question);
    return question.includes("remainder") ? a % b : exactQuotient(a, b);
  },
  percentage(question) {
    const rate = BigInt(parts(question, /(\d+)%/)[0]);
    const amount = scaled(parts(question, /(?:\$|% of )(\d+(?:\.\d+)?)/)[0]);
    if (question.includes("before")) return decimal(exactQuotient(amount * 100n, 100n - rate));
    const part = exactQuotient(amount * rate, 100n);
    if (question.includes("rises")) return decimal(amount + part);
    return decimal(question.includes("falls") ? amount - part : part);
  },
  distraction(question) {
    const [goods, person] = parts(question, /How many (\w+)s does (\w+) have/);
    let total = 0;
    for (const [who, verb, count, what] of allParts(question, /(\w+) (has|buys|loses|finds) (\d+) (\w+?)s?\b/g)) {
      if (who === person && what === goods) total += verb === "loses" ? -count : +count;
      if (total < 0) throw new Error("lost more than was held");
    }
    return total;
  },
  "compare-decimals"(question, choices) {
    const sign = question.includes("highest") ? 1n : -1n;
    return only(choices.filter((a) => choices.every((b) => sign * scaled(a) >= sign * scaled(b))));
  },
  round(question) {
    const value = scaled(parts(question, /is ([\d.]+) /)[0]);
    const unit = 10n ** (12n - BigInt(/to (\d) decimal/.exec(question)?.[1] ?? 0));
    const below = value - (value % unit);
    return decimal(only([below, below + unit].filter((near) => 4n * (near - value) ** 2n <= unit ** 2n)));
  },
  "convert-units"(question) {
    const [amount, from, to] = parts(question, /(\d+) ([a-z ]+?)s?\. How many ([a-z ]+?)s? is/);
    const sizes = only(UNIT_SIZES.filter((each) => from in each && to in each));
    return exactQuotient(BigInt(amount) * BigInt(sizes[from]), BigInt(sizes[to]));
  },
  sequence(question) {
    const [first, second] = integers(question).map(Number);
    const step = Number(/plus (\d+)/.exec(question)?.[1]);
    const golden = (1 + Math.sqrt(5)) / 2;
    const fibonacci = (n) => Math.round(golden ** n / Math.sqrt(5));
    const closedForm = (n) => {
      if (question.includes("twice")) return (first + step) * 2 ** (n - 1) - step;
      return question.includes("sum") ? first * fibonacci(n - 2) + second * fibonacci(n - 1) : first + step * (n - 1);
    };
    if (closedForm(2) !== second) throw new Error("the opening terms break the rule");
    return closedForm(Number(parts(question, /term (\d+)\?/)[0]));
  },
};
