import type { Params, ParamValue } from "../../core/origin.ts";
import type { Condition } from "../../core/rule.ts";
import { paramOf } from "./region.ts";

const WORD = 32;

/** Matches thousands of rules of up to three conditions against settings, 32 at a time. A search spends most of its time here. */
export class RuleIndex {
  private readonly size: number;
  private readonly conditions: Condition[];
  private readonly params: string[];
  /** Three places in `conditions` for each rule, counted from 1; 0 always holds. */
  private readonly places: Int32Array;

  constructor(rules: readonly Condition[][]) {
    const placeOf = new Map<Condition, number>();
    this.size = rules.length;
    this.places = new Int32Array(3 * rules.length);
    for (const [rule, conditions] of rules.entries()) {
      for (const [slot, condition] of conditions.entries()) {
        if (!placeOf.has(condition)) placeOf.set(condition, placeOf.size + 1);
        this.places[3 * rule + slot] = placeOf.get(condition)!;
      }
    }
    this.conditions = [...placeOf.keys()];
    this.params = this.conditions.map(paramOf);
  }

  /** For each rule, how many of `settings` it covers. */
  counts(settings: readonly Params[]): Int32Array {
    const counts = new Int32Array(this.size);
    for (let start = 0; start < settings.length; start += WORD) {
      const masks = this.masks(settings.slice(start, start + WORD));
      for (let rule = 0; rule < counts.length; rule++) counts[rule]! += bitCount(this.covered(rule, masks));
    }
    return counts;
  }

  /** For each of `settings`, those of `rules` that cover it. */
  covering<Listed extends { rule: number }>(settings: readonly Params[], rules: readonly Listed[]): Listed[][] {
    const found: Listed[][] = [];
    for (let start = 0; start < settings.length; start += WORD) {
      const some = settings.slice(start, start + WORD);
      const masks = this.masks(some);
      found.push(...some.map((_, bit) => rules.filter(({ rule }) => (this.covered(rule, masks) >>> bit) & 1)));
    }
    return found;
  }

  private covered(rule: number, masks: Int32Array): number {
    const { places } = this;
    return masks[places[3 * rule]!]! & masks[places[3 * rule + 1]!]! & masks[places[3 * rule + 2]!]!;
  }

  /** For each place, a bit for each setting that meets its condition. */
  private masks(settings: readonly Params[]): Int32Array {
    const masks = new Int32Array(this.conditions.length + 1);
    masks[0] = 2 ** settings.length - 1;
    const columns = new Map(Object.keys(settings[0]!).map((param) => [param, settings.map((each) => each[param]!)]));
    for (const [index, condition] of this.conditions.entries()) {
      masks[index + 1] = maskOf(condition, columns.get(this.params[index]!)!);
    }
    return masks;
  }
}

function maskOf({ oneOf, min = -Infinity, max = Infinity }: Condition, values: readonly ParamValue[]): number {
  let mask = 0;
  if (oneOf) {
    for (let bit = 0; bit < values.length; bit++) if (oneOf.includes(values[bit]!)) mask |= 1 << bit;
    return mask;
  }
  for (let bit = 0; bit < values.length; bit++) {
    const value = Number(values[bit]);
    if (value >= min && value <= max) mask |= 1 << bit;
  }
  return mask;
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
