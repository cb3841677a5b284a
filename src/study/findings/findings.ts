import type { Finding } from "../../core/finding.ts";
import { expectedRateOf, isConfirmed, type Mode } from "../../core/mode.ts";
import { type Studied, wordsFor } from "../../core/studied.ts";
import { STAGES } from "../../features/feature.ts";
import { featureOf, stageOf } from "../../features/rule.ts";
import { sumOf } from "../../numeric/statistics.ts";
import { type Cause, causesOf, measureOf, ownError } from "./causes.ts";
import { type Description, described, gathered, type Measured } from "./describe.ts";
import { excessByMode, roundedTogether } from "./excess.ts";
import { patternsOf, type Tested, totalOf } from "./tested.ts";

export const MOST_FINDINGS = 8;
/** A finding that accounts for less than this share of what all do is mild, unless it is sharp. */
const MILD_SHARE = 0.1;
const FEW_OUTSIDE = 0.25;

interface Draft {
  description: Description;
  /** The modes that name it, and then all of its modes. Both begin with the one that stands for it. */
  core: Mode[];
  modes: Mode[];
  excess: number;
}

const isTrend = ({ description }: Draft): boolean => description.kind === "trend";
const isOverTime = ({ core: [lead] }: Draft): boolean => !!measureOf(lead!)?.isTime;
/** An episode's length and last words show that it failed, and not what to change. */
const isAftermath = ({ rule }: Mode): boolean => stageOf(rule) === STAGES.limit || stageOf(rule) >= STAGES.lastReply;
const isOwnDoing = (mode: Mode): boolean => stageOf(mode.rule) > 0 && !isAftermath(mode);

const usualRate = ({ controls }: Mode): number => controls.failed / Math.max(1, controls.of);
const liftOf = (mode: Mode): number => expectedRateOf(mode) - usualRate(mode);

/** It has an error of its own, or it doubles the others' rate and goes halfway from that to certain failure. */
function isSharp(mode: Mode): boolean {
  return ownError(mode) !== undefined || liftOf(mode) >= Math.max(usualRate(mode), (1 - usualRate(mode)) / 2);
}

/**
 * What orders the modes of one feature. A trend is best seen at its hard end, and a column's values go by the figures
 * that their table shows. A change over time has none, since it dates from the step that accounts for most.
 */
function weightWithin({ feature, isMeasure }: Cause): ((mode: Mode) => number) | undefined {
  if (!feature || feature.isTime) return undefined;
  return isMeasure ? expectedRateOf : (mode) => mode.fresh.of * liftOf(mode);
}

const excessIn = (drafts: readonly Draft[]): number => sumOf(drafts.map(({ excess }) => excess));

/** A slope mostly shows that hard cases are hard. A change over time points to one thing to undo, as a spot does. */
function spotsFirst(drafts: readonly Draft[]): Draft[] {
  const isSlope = (draft: Draft): number =>
    Number((isTrend(draft) && !isOverTime(draft)) || isAftermath(draft.core[0]!));
  return drafts.toSorted((a, b) => isSlope(a) - isSlope(b) || b.excess - a.excess);
}

/**
 * The drafts that are worth most get headlines, and the others share a last table. Headlines are added, while there is room,
 * until that table holds only mild drafts and accounts for no more than the first finding.
 */
function fewEnough(drafts: readonly Draft[]): Draft[] {
  const standsOut = (draft: Draft): boolean =>
    isSharp(draft.core[0]!) || isOverTime(draft) || isOwnDoing(draft.core[0]!);
  const isMild = (draft: Draft): boolean => !standsOut(draft) && draft.excess < MILD_SHARE * excessIn(drafts);
  // The same failures are easier to mend where they stand out.
  const worth = (draft: Draft): number => draft.excess * (standsOut(draft) ? 2 : 1);
  const ranked = drafts.toSorted((a, b) => worth(b) - worth(a));
  // A table of one would only hide that one's title.
  for (let count = 1; count < ranked.length - 1; count++) {
    const [main, lesser] = [spotsFirst(ranked.slice(0, count)), ranked.slice(count)];
    const excess = excessIn(lesser);
    if (count < MOST_FINDINGS - 1 && !(lesser.every(isMild) && excess <= main[0]!.excess)) continue;
    const core = lesser.flatMap((draft) => (isTrend(draft) ? draft.core[0]! : draft.core));
    // A mode that holds nearly every case, at about the usual rate, gives a reader nothing to look at.
    const telling = core.filter((mode) => countedShare(mode) === 1);
    return [
      ...main,
      {
        description: gathered(telling.length > 0 ? telling : core),
        core,
        modes: lesser.flatMap(({ modes }) => modes),
        excess,
      },
    ];
  }
  return spotsFirst(ranked);
}

/**
 * A mild mode on a length or a word that holds most cases only shows that the few others are easy, so it is set against
 * the average case. One on a column, such as the time since a release, is a cause however many cases it holds.
 */
function countedShare(mode: Mode): number {
  const outside = mode.controls.of / (mode.fresh.of + mode.controls.of);
  const isOnColumn = mode.rule.every((condition) => featureOf(condition).tier === "column");
  return outside < FEW_OUTSIDE && !isOnColumn && !isSharp(mode) ? outside : 1;
}

/** What the confirmed modes come to: spots and changes over time, then other trends, each by the failures that it accounts for, and then the rest. */
export function findingsFrom(
  candidates: readonly Mode[],
  tested: Iterable<Tested>,
  measured: Measured = new Map(),
  studied?: Studied,
): Finding[] {
  const confirmed = candidates.filter(isConfirmed);
  if (confirmed.length === 0) return [];
  const patterns = patternsOf(confirmed, tested);
  const excess = excessByMode(patterns, confirmed.map(isAftermath));
  const excessOf = (mode: Mode): number => excess[confirmed.indexOf(mode)]! * countedShare(mode);

  const drafts = causesOf(confirmed, patterns).map((cause): Draft => {
    const weightOf = weightWithin(cause) ?? excessOf;
    const core = cause.core.toSorted((a, b) => weightOf(b) - weightOf(a));
    const places = new Set(core.map((mode) => confirmed.indexOf(mode)));
    const others = totalOf(patterns.filter(({ terms }) => !terms.some((term) => places.has(term))));
    const modes = [...core, ...cause.joined];
    return {
      description: described({ ...cause, core }, others, measured, wordsFor(studied).worse),
      core,
      modes,
      excess: sumOf(modes.map(excessOf)),
    };
  });
  const shown = fewEnough(drafts);
  const counts = roundedTogether(shown.map((draft) => draft.excess));
  return shown.map(({ description: { title, kind, ...figures }, modes }, place) => ({
    title,
    kind,
    modes: modes.map(({ id }) => id),
    excessFailures: counts[place]!,
    ...figures,
  }));
}
