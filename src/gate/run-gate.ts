import type { Case } from "../cases/case.ts";
import { writtenArms } from "../modes/confirm/written-arms.ts";
import type { Mode } from "../modes/mode.ts";
import type { ProbeContext } from "../search/run-phase.ts";
import type { AskingSettings, WritingOptions } from "../search/settings.ts";
import type { WritingSettings } from "../sources/written/written-case.ts";
import { askListed, replayListed } from "../trials/listed-trials.ts";

export interface GateSettings extends AskingSettings, WritingOptions {
  /** The probe whose confirmed modes are asked, and its target. */
  source: { run: string; target: string };
  modes: Mode[];
  threshold: number;
  casesPerMode: number;
  /** Whether the cases are new, or the ones that confirmed the modes. */
  casesFrom: "new" | "confirmation";
}

/** With a generator model, a mode's first case only shows the form of those to write. */
export interface GateCase {
  mode: string;
  case: Case;
}

async function writtenCases(
  context: ProbeContext,
  settings: GateSettings,
  writing: WritingSettings,
): Promise<GateCase[]> {
  const { run, log } = context;
  const forms = run.store.inputs<GateCase>();
  const makeArms = writtenArms(writing, ({ id }) => forms.find(({ mode }) => mode === id)!.case, log.claimer(), "gate");
  const made = await run.map("new cases", settings.modes, (mode) => makeArms(mode, settings.casesPerMode));
  return settings.modes.flatMap(({ id: mode }, index) =>
    made[index]!.fresh.map((draft, number) => ({ mode, case: { ...draft, id: `${mode}-${number + 1}` } })),
  );
}

/** Asks each confirmed mode's cases of another target. None was chosen because the first target failed it. */
export async function runGate(
  context: ProbeContext,
  settings: GateSettings,
  writing?: WritingSettings,
): Promise<"done"> {
  const { run } = context;
  const listed = writing
    ? await run.once("gate cases", () => writtenCases(context, settings, writing))
    : run.store.inputs<GateCase>();
  replayListed(context);
  await run.map("check", listed, ({ mode, case: testCase }) =>
    askListed(context, testCase, { phase: "check", parent: null, mode }),
  );
  return "done";
}
