import type { Command } from "../command.ts";
import { ASKING_FLAGS, flag, NEW_RUN_FLAGS, TARGET_FLAG } from "../flags.ts";

export const checkCommand: Command = {
  usage: "check <files...>",
  summary: "ask each case of a dataset once",
  flags: [
    TARGET_FLAG,
    flag("--max-error-rate <share>", "number", "exit 1 when the error rate is above this, from 0 to 1"),
    ...ASKING_FLAGS,
    ...NEW_RUN_FLAGS,
  ],
  async run({ args, options, json }) {
    const { attend } = await import("../attend.ts");
    return attend((await import("../../api/check.ts")).check, { options: { ...options, files: args }, json });
  },
};
