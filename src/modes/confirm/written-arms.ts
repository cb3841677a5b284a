import type { Case } from "../../cases/case.ts";
import { InputError } from "../../input/input-error.ts";
import { digest } from "../../runs/digest.ts";
import { caseWriter } from "../../sources/written/model-generator.ts";
import { type WritingSettings, writtenCase } from "../../sources/written/written-case.ts";
import type { Mode } from "../mode.ts";
import { pairPrompt } from "../mode-prompts.ts";
import type { Arms, Claim, MakeArms } from "./arms.ts";

/** The generator writes pairs that differ only in the trait. It sees the description, and none of the mode's cases. */
export function writtenArms(
  writing: WritingSettings,
  formOf: (mode: Mode) => Case,
  claim: Claim,
  purpose: string,
): MakeArms {
  const write = caseWriter(writing);
  return async (mode, size) => {
    const form = formOf(mode);
    const arms: Arms = {
      fresh: [],
      controls: [],
      controlsFrom: "twins without the trait",
      shortage: "The generator wrote too few usable pairs.",
    };
    for (let pair = 0; pair < size; pair++) {
      const prompt = pairPrompt(
        mode,
        form,
        writing.columnsShown(form),
        arms.fresh.map(({ question }) => question),
      );
      await write(`${purpose}/${digest(prompt)}/${pair}`, prompt, async (record, { evidence }) => {
        if (!(record.with instanceof Object && record.without instanceof Object)) {
          throw new InputError('it needs a case in "with" and a case in "without".');
        }
        const fresh = await writtenCase({ ...record.with }, form, evidence, writing);
        const control = await writtenCase({ ...record.without }, form, evidence, writing);
        if (!claim(fresh) || !claim(control)) throw new InputError("it repeats an earlier case.");
        arms.fresh.push(fresh);
        arms.controls.push(control);
      });
    }
    return arms;
  };
}
