import { type Command, EXIT } from "../command.ts";
import { flag, JSON_FLAG } from "../flags.ts";

export const exportCommand: Command = {
  usage: "export <run>",
  summary: "write a run's cases, replies and outcomes",
  flags: [
    flag("--format <name>", "text", "jsonl (default)"),
    flag("--out <file>", "path", "write to this file, not to standard output"),
    JSON_FLAG,
  ],
  async run({ args, options }) {
    const { z } = await import("zod");
    const { oneOf, parseOptions, text } = await import("../../input/options.ts");
    const { exportJsonl } = await import("../../report/export-jsonl.ts");
    const { RunStore } = await import("../../runs/run-store.ts");
    const { writeOut } = await import("../output.ts");
    const { out } = parseOptions(
      z.object({ format: oneOf(["jsonl"]).optional(), out: text("a path").optional() }),
      options,
    );
    const store = RunStore.open(args[0]!, "read");
    await writeOut(exportJsonl(store), out).finally(() => store.close());
    return EXIT.done;
  },
};
