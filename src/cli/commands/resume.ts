import type { Command } from "../command.ts";
import { CI_FLAGS, CONTROL_FLAGS, DETAILS_FLAG, flag, HEADER_FLAGS } from "../flags.ts";

export const resumeCommand: Command = {
  usage: "resume <run>",
  summary: "continue a run that stopped early, without paying for any reply twice",
  example: "weakspot resume weakspot-runs/mine --max-usd 2",
  flags: [
    flag("--retry-errors", "switch", "ask the cases that errored again"),
    flag("--budget <n>", "number", "a new total budget, which extends a finished run too"),
    flag("--allow-changed", "switch", "go on although one of your modules has changed"),
    ...HEADER_FLAGS,
    DETAILS_FLAG,
    ...CI_FLAGS,
    ...CONTROL_FLAGS,
  ],
  async run(invocation) {
    const { attend } = await import("../attend.ts");
    const { resume } = await import("../../api/stored-runs.ts");
    return attend((options) => resume(invocation.args[0]!, options), invocation);
  },
};
