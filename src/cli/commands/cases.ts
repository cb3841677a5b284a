import type { Case } from "../../cases/case.ts";
import { type Command, EXIT } from "../command.ts";
import { COLUMNS_FLAG, flag, JSON_FLAG } from "../flags.ts";

export const casesCommand: Command = {
  usage: "cases <files...>",
  summary: "print the cases as they were read; calls no model",
  flags: [
    flag("--modes <run>", "path", "add the run's confirmed modes that each row lies in, and its risk of failing"),
    COLUMNS_FLAG,
    JSON_FLAG,
  ],
  async run({ args, options, json }) {
    const { caseListing } = await import("../../report/terminal/case-listing.ts");
    const { writeOut } = await import("../output.ts");
    const cases = await read(args, options as { columns?: string; modes?: string });
    await writeOut(json ? cases.map((each) => `${JSON.stringify(each)}\n`) : caseListing(cases));
    return EXIT.done;
  },
};

async function read(files: string[], { columns, modes }: { columns?: string; modes?: string }): Promise<Case[]> {
  const { warn: onWarning } = await import("../output.ts");
  if (modes === undefined) return (await import("../../cases/read.ts")).readCases(files, { onWarning, columns });
  // New prompts have no answers yet, and need none to be placed.
  const { readPrompts } = await import("../../cases/results/read-results.ts");
  const { assignModes } = await import("../../api/assign-modes.ts");
  return assignModes(modes, await readPrompts(files, { onWarning, columns }), { onWarning });
}
