import type { Mode } from "../modes/mode.ts";
import { pairWriter } from "../sources/written/pair-writer.ts";
import type { WritingSettings } from "../sources/written/written-case.ts";
import type { Asking } from "../trials/listed-trials.ts";
import { askListed, replayListed } from "../trials/listed-trials.ts";
import type { AskingSettings, WritingOptions } from "../trials/settings.ts";
import { type GateCase, newCases } from "./plan.ts";

export interface GateSettings extends AskingSettings, WritingOptions {
  /** The probe whose confirmed modes are asked, and its target. */
  source: { run: string; target: string };
  modes: Mode[];
  threshold: number;
  casesPerMode: number;
  /** Whether the cases are new, or the ones that confirmed the modes. */
  casesFrom: "new" | "confirmation";
}

async function writtenCases({ run }: Asking, settings: GateSettings, writing: WritingSettings): Promise<GateCase[]> {
  const forms = run.store.inputs<GateCase>();
  const write = pairWriter(writing, ({ id }) => forms.find(({ mode }) => mode === id)!.case, { asksTwins: false });
  return (await run.map("new cases", settings.modes, newCases(write, settings.casesPerMode, []))).flat();
}

/** Asks each confirmed mode's cases of another target. None was chosen because the first target failed it. */
export async function runGate(context: Asking, settings: GateSettings, writing?: WritingSettings): Promise<"done"> {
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
