import type { Case, Draft } from "../cases/case.ts";
import { armsOf, type Round } from "../modes/confirm/round.ts";
import type { Mode } from "../modes/mode.ts";
import type { Source } from "../sources/source.ts";
import { TrialLog } from "../trials/trial-log.ts";

/** With a generator model, a mode's first case only shows the form of those to write. */
export interface GateCase {
  mode: string;
  case: Case;
}

/** The fresh cases that confirmed each mode. A row may have confirmed two, and is asked once for each. */
export function confirmingCases(
  modes: readonly Mode[],
  rounds: readonly Round[],
  cases: ReadonlyMap<string, Case>,
): GateCase[] {
  return modes.flatMap(({ id: mode }) =>
    armsOf(mode, rounds).fresh.map(({ id, case: listed }) => ({
      mode,
      case: { ...(listed ?? cases.get(id)!), id: `${mode}-${id}` },
    })),
  );
}

/** Cases from a mode's rule that are unlike those `seen`. None is chosen because a target failed it. */
export function newCases(
  draw: Source["inside"],
  count: number,
  seen: Iterable<Case>,
): (mode: Mode) => Promise<GateCase[]> {
  const log = new TrialLog({}, []);
  for (const each of seen) log.addCase(each);
  const isFree = (draft: Draft): boolean => log.isNew(draft);
  return async (mode) => {
    const { fresh } = await draw(mode, { count, isFree, purpose: "gate" });
    return fresh.map((draft, index) => ({ mode: mode.id, case: { ...draft, id: `${mode.id}-new-${index + 1}` } }));
  };
}
