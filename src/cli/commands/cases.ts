import { type Command, EXIT } from "../command.ts";
import { COLUMNS_FLAG, JSON_FLAG } from "../flags.ts";

export const casesCommand: Command = {
  usage: "cases <files...>",
  summary: "print the cases as they were read; calls no model",
  flags: [COLUMNS_FLAG, JSON_FLAG],
  async run({ args, options, json }) {
    const { readCases } = await import("../../cases/read.ts");
    const { caseListing } = await import("../../report/terminal/case-listing.ts");
    const { warn, writeOut } = await import("../output.ts");
    const cases = await readCases(args, { onWarning: warn, columns: options.columns as string | undefined });
    await writeOut(json ? cases.map((each) => `${JSON.stringify(each)}\n`) : caseListing(cases));
    return EXIT.done;
  },
};
