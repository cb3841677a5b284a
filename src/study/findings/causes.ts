import type { Mode } from "../../core/mode.ts";
import type { Condition } from "../../core/rule.ts";
import { type Feature, STAGES } from "../../features/feature.ts";
import { featureOf, stageOf } from "../../features/rule.ts";
import type { Pattern } from "./tested.ts";

/** A mode is nested in another that holds this share of its cases. */
const NESTED = 0.8;
/** A mode that is over this many times larger than one inside it says too little about that one to stand for it. */
const MOST_TIMES_LARGER = 4;

/** Modes with one cause. Those of `core` name it, and those that `joined` only repeat or sharpen them. */
export interface Cause {
  core: Mode[];
  joined: Mode[];
  /** What all of `core` are thresholds or values of. */
  feature?: Feature;
  isMeasure: boolean;
}

/** The measure of which this mode is one threshold. A topic has a threshold too, but its score means nothing to a reader. */
export function measureOf({ rule, within }: Mode): Feature | undefined {
  const { min, max } = rule[0]!;
  const feature = featureOf(rule[0]!);
  return rule.length === 1 &&
    within.length === 0 &&
    (min ?? max) !== undefined &&
    feature.tier !== "topic" &&
    feature.stage !== STAGES.limit
    ? feature
    : undefined;
}

/** Task families and changes are columns too, but each of them has a cause of its own. */
function columnOf({ rule, within, change }: Mode): Feature | undefined {
  const feature = featureOf(rule[0]!);
  const isValue = rule.length === 1 && within.length === 0 && rule[0]!.oneOf !== undefined;
  return isValue && feature.tier === "column" && feature.id !== "family" && !change ? feature : undefined;
}

const readsText = (condition: Condition): boolean => ["template", "topic", "word"].includes(featureOf(condition).tier);

export function isOnText({ rule }: Mode): boolean {
  return rule.every(readsText);
}

/** A word or a topic says the least. A time says the most, since whatever else changed with it would take its credit. */
function tellingOf(mode: Mode): number {
  return isOnText(mode) ? 0 : measureOf(mode)?.isTime ? 2 : 1;
}

/** The error that sets a mode apart, which is then in its title. The title leaves out which label was right. */
export function ownError({ title, errors }: Mode): string | undefined {
  const error = errors?.[0]?.error.replace(/ for ".*"$/s, "");
  return error !== undefined && title.includes(error) ? error : undefined;
}

function byFeature(modes: readonly Mode[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const mode of modes) {
    const measure = measureOf(mode);
    const feature = measure ?? columnOf(mode);
    const error = mode.rule.some(readsText) ? ownError(mode) : undefined;
    // One behaviour with several tools, or the phrases of the last reply.
    const behaviour = mode.rule.length === 1 && stageOf(mode.rule) > 0 && mode.rule[0]!.feature;
    const key = behaviour
      ? `feature ${behaviour}`
      : feature
        ? `feature ${feature.id}`
        : error
          ? `error ${error}`
          : mode.id;
    const cause = causes.get(key) ?? { core: [], joined: [], feature, isMeasure: false };
    causes.set(key, { ...cause, core: [...cause.core, mode], isMeasure: cause.isMeasure || measure !== undefined });
  }
  return [...causes.values()];
}

/** For each two modes, the cases that lie in both. */
function overlapsOf(modes: readonly Mode[], patterns: readonly Pattern[]): (one: Mode, other: Mode) => number {
  const shared = modes.map(() => new Float64Array(modes.length));
  for (const { terms, of } of patterns) for (const one of terms) for (const other of terms) shared[one]![other]! += of;
  const places = new Map(modes.map((mode, place) => [mode, place]));
  return (one, other) => shared[places.get(one)!]![places.get(other)!]!;
}

/** Sorts confirmed modes by their causes. Each mode is in exactly one. */
export function causesOf(modes: readonly Mode[], patterns: readonly Pattern[]): Cause[] {
  const shared = overlapsOf(modes, patterns);
  const sizeOf = (mode: Mode): number => shared(mode, mode);
  const liesIn = (mode: Mode, wider: Mode): boolean => sizeOf(mode) > 0 && shared(mode, wider) >= NESTED * sizeOf(mode);
  const standsFor = (wider: Mode, mode: Mode): boolean => {
    if (!liesIn(mode, wider) || mode.change !== wider.change) return false;
    // What an agent did is never a mere part of where it failed, or of how long it took.
    if (stageOf(mode.rule) !== stageOf(wider.rule))
      return (
        stageOf(wider.rule) > 0 && stageOf(mode.rule) >= STAGES.lastReply && stageOf(wider.rule) < stageOf(mode.rule)
      );
    // Of two names for the same cases, the less telling gives way.
    if (liesIn(wider, mode)) return tellingOf(wider) >= tellingOf(mode);
    // A spot with another error, or one that merely lies at the hard end of a measure, has a cause besides.
    const [error, measure] = [ownError(mode), measureOf(wider)];
    if (error && error !== ownError(wider)) return false;
    if (!error && measure && !mode.rule.some(({ feature }) => feature === measure.id)) return false;
    return sizeOf(wider) <= MOST_TIMES_LARGER * sizeOf(mode);
  };

  const causes = new Set(byFeature(modes));
  const largest = ({ core }: Cause): number => Math.max(...core.map(sizeOf));
  for (const cause of [...causes].sort((a, b) => largest(a) - largest(b))) {
    const host = [...causes].find(
      (other) => other !== cause && cause.core.every((mode) => other.core.some((wider) => standsFor(wider, mode))),
    );
    if (!host) continue;
    host.joined.push(...cause.core, ...cause.joined);
    causes.delete(cause);
  }
  return [...causes];
}
