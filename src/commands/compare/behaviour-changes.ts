import type { Case } from "../../core/case.ts";
import type { BehaviourKind } from "../../core/conduct.ts";
import { behaviourFeatures } from "../../features/behaviours/features.ts";
import { behaviourIn, stepShowing } from "../../features/behaviours/instances.ts";
import { TROUBLES } from "../../features/behaviours/wording.ts";
import { type Feature, STAGES } from "../../features/feature.ts";
import { withoutNearCopies } from "../../features/repeats.ts";
import { withShares } from "../../features/shares.ts";
import { type Slice, slicesOf } from "../../features/slices.ts";
import { randomStream } from "../../numeric/random.ts";
import { type Rows, rowsWhere } from "../../numeric/rows.ts";
import { normalScore } from "../../numeric/statistics.ts";
import { decide, FALSE_DISCOVERY_RATE, meritNeeded, meritOf } from "../../study/decide.ts";
import { type BehaviourChange, type BehaviourChanges, SIDES, type Side } from "./comparison.ts";
import type { Design } from "./contrast.ts";

/** An episode's case, with its conduct. */
export interface SidedCase extends Case {
  side: Side;
}

/** These are read against a field of the case, so a run that lacks the field would seem free of them. */
const NEEDS: Partial<Record<BehaviourKind, "calls" | "tools">> = {
  "wrong-argument": "calls",
  "missing-call": "calls",
  "unexpected-call": "calls",
  "unknown-tool": "tools",
};

const kindOf = ({ id }: Feature): BehaviourKind | undefined => behaviourIn(id)?.kind;
const isTrouble = ({ feature }: Slice): boolean => TROUBLES.includes(kindOf(feature)!);

/** The behaviours worth testing, listed and folded without a look at which run shows them. */
function listedIn(cases: readonly SidedCase[]): Slice[] {
  const features = behaviourFeatures(cases.map(({ conduct }) => conduct!)).filter((feature) => {
    const field = NEEDS[kindOf(feature)!];
    if (field) return SIDES.every((side) => cases.some((each) => each.side === side && each[field]));
    // Any two models word their replies differently, and "never calls" only mirrors "calls".
    return feature.stage !== STAGES.lastReply && kindOf(feature) !== "never-calls";
  });
  const slices = slicesOf(cases, { features, topicsIn: [] }, randomStream(0, "topics"))
    .filter(({ condition }) => condition.max === undefined)
    .sort((a, b) => Number(isTrouble(b)) - Number(isTrouble(a)));
  // Two things that nearly every episode does are alike only if the same episodes leave them out.
  const rarerSide = ({ rows }: Slice): Rows => {
    const held = new Set(rows);
    return rows.length > cases.length / 2 ? rowsWhere(cases.length, (row) => !held.has(row)) : rows;
  };
  const rarer = slices.map((slice) => ({ slice, rows: rarerSide(slice) }));
  return withShares(
    withoutNearCopies(rarer, ({ rows }) => rows).map(({ slice }) => slice),
    cases.length,
  );
}

/** The behaviours that are more common in one run than in the other. Both directions share one false discovery rate. */
export function changedBehaviours(
  cases: readonly SidedCase[],
  design: Design,
  runs: Pick<BehaviourChanges, Side>,
): Pick<BehaviourChanges, "tested" | "changes"> {
  const listed = listedIn(cases);
  const hopeful = listed
    .map((slice) => {
      const contrast = design(slice.rows);
      const overall = slice.rows.length / cases.length;
      const z = Math.max(0, normalScore(Math.min(contrast.pWorse, contrast.pBetter)));
      const size = Math.abs(contrast.difference) / Math.sqrt(overall * (1 - overall));
      return { slice, contrast, evidence: { z, size }, share: slice.share / SIDES.length };
    })
    // This only saves time: the others would fall even if every behaviour stood.
    .filter(({ evidence, share }) => meritOf(evidence, share) >= meritNeeded(FALSE_DISCOVERY_RATE, listed.length));
  const decisions = decide(
    hopeful.map(({ share }) => share),
    FALSE_DISCOVERY_RATE,
    (at) => hopeful[at]!.evidence,
  );
  const confirmed = hopeful
    .flatMap((each, at) =>
      decisions[at]!.isConfirmed ? { ...each, adjustedPValue: decisions[at]!.adjustedPValue } : [],
    )
    .sort((a, b) => Math.abs(b.contrast.difference) - Math.abs(a.contrast.difference));
  // The thresholds on an episode's length tell one story.
  const length = confirmed.find(({ slice }) => slice.measure);
  const changes = confirmed
    .filter((each) => !each.slice.measure || each === length)
    .map(({ slice, contrast: { shares, difference, interval }, adjustedPValue }): BehaviourChange => {
      const side = difference > 0 ? "later" : "first";
      const { id, conduct } = cases[slice.rows.find((row) => cases[row]!.side === side)!]!;
      const rule = [slice.condition];
      const step = stepShowing(conduct!, rule);
      return {
        title: slice.feature.wording(slice.condition),
        rule,
        direction: difference > 0 ? "more" : "less",
        isTrouble: isTrouble(slice),
        ...{ shares, difference, interval, adjustedPValue },
        example: { run: runs[side], id, ...(step !== undefined && { step }) },
      };
    });
  return { tested: listed.length, changes };
}
