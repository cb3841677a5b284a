import { type Command, EXIT } from "../command.ts";
import { JSON_FLAG } from "../flags.ts";

export const reportCommand: Command = {
  usage: "report <run>",
  summary: "print a run's report again; calls no model",
  flags: [JSON_FLAG],
  async run({ args, json }) {
    const { printSummary } = await import("../attend.ts");
    const { report } = await import("../../api/stored-runs.ts");
    printSummary(await report(args[0]!), json);
    return EXIT.done;
  },
};
