import type { Case } from "../../../core/case.ts";
import { randomStream, shuffled } from "../../../numeric/random.ts";
import type { Survey } from "../../../sources/source.ts";
import { type Asking, askListed } from "../../../trials/listed-trials.ts";
import type { TrialLog } from "../../../trials/trial-log.ts";
import { SliceCoverage } from "../strategies/slice-coverage.ts";

/** Each wave is aimed by the results of those before it. */
export const WAVES = 8;

interface Drawn {
  case: Case;
  /** A control was drawn blindly. */
  arm: "fresh" | "control";
}

/** The wave with this number, counted from 0, of those that share what is left of `budget`. */
export function nextRows(log: TrialLog, survey: Survey, budget: number, number: number, seed: number): Drawn[] {
  const left = budget - [...log.trials.values()].filter(({ phase }) => phase === "confirm").length;
  if (left <= 0) return [];
  const random = randomStream(seed, "more rows", number);
  const unasked = new Map(survey.cases.flatMap((row) => (log.trials.has(row.id) ? [] : [[row.id, row] as const])));
  const known = survey.cases.flatMap(({ id }) => log.trials.get(id) ?? []);
  const strategy = new SliceCoverage(survey, shuffled(random, [...unasked.values()]), known, "measure");
  const wave = new Map<string, Drawn>();
  while (wave.size < Math.ceil(left / (WAVES - number))) {
    const plan = strategy.next(random);
    if (plan?.row === undefined) break;
    const row = unasked.get(plan.row)!;
    strategy.started(plan);
    if (!log.isNew(row) || wave.has(log.fingerprint(row))) strategy.ended(plan, undefined);
    else wave.set(log.fingerprint(row), { case: row, arm: plan.move === "sample" ? "control" : "fresh" });
  }
  return [...wave.values()];
}

/** Spends the confirmation budget on further rows. Each wave is on disk before any of its rows is asked. */
export async function askMoreRows(
  asking: Asking,
  survey: Survey,
  { confirmBudget, basis, seed }: { confirmBudget: number; basis: number; seed: number },
): Promise<void> {
  const { run, log } = asking;
  for (let number = 0; number < WAVES; number++) {
    const key = `more rows ${basis} ${confirmBudget} ${number}`;
    let wave = run.store.result<Drawn[]>(key);
    if (!wave) {
      wave = nextRows(log, survey, confirmBudget, number, seed);
      run.store.saveResult(key, wave);
    }
    await run.map("confirm", wave, (each) =>
      askListed(asking, each.case, { phase: "confirm", parent: null, arm: each.arm }),
    );
  }
}
