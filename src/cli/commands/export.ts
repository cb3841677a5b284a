import { join } from "node:path";
import { type Command, EXIT } from "../command.ts";
import { flag, JSON_FLAG } from "../flags.ts";

const FORMATS = ["jsonl", "csv", "promptfoo", "inspect", "grpo"] as const;

export const exportCommand: Command = {
  usage: "export <run>",
  summary: "write a run's cases for a spreadsheet, another test tool or training",
  example: "weakspot export weakspot-runs/mine --format csv --out cases.csv",
  flags: [
    flag("--format <name>", "text", "jsonl (default), csv, promptfoo, inspect or grpo"),
    flag("--out <path>", "path", "write to this file, or for grpo this folder, not to standard output"),
    flag("--confirmed", "switch", "promptfoo and inspect: keep only the cases of confirmed modes"),
    flag("--seed <n>", "number", "grpo: seed for the splits (default: 0)"),
    JSON_FLAG,
  ],
  async run({ args, options, json }) {
    const { z } = await import("zod");
    const { OptionError, oneOf, parseOptions, text, trueOrFalse, wholeNumber } = await import("../../input/options.ts");
    const { RunStore } = await import("../../runs/run-store.ts");
    const { warn: onWarning, writeOut } = await import("../output.ts");
    const { outputFile } = await import("../output-file.ts");
    const { warnOfIdleOptions } = await import("../../input/idle-options.ts");
    const { format, out, confirmed, seed } = parseOptions(
      z.object({
        format: oneOf(FORMATS).default("jsonl"),
        out: text("a path").optional(),
        confirmed: trueOrFalse.optional(),
        seed: wholeNumber(0).optional(),
      }),
      options,
    );
    const rules = [
      {
        options: ["confirmed"],
        when: format !== "promptfoo" && format !== "inspect",
        why: "without --format promptfoo or inspect",
      },
      { options: ["seed"], when: format !== "grpo", why: "without --format grpo" },
    ];
    warnOfIdleOptions(options, rules, onWarning);
    if (json && out === undefined && (format === "csv" || format === "promptfoo")) {
      throw new OptionError("json", `cannot print ${format}, which is not JSON. Leave it out, or add --out.`);
    }

    const store = RunStore.open(args[0]!, "read");
    try {
      if (format === "grpo") {
        const { exportGrpo } = await import("../../report/export/grpo.ts");
        // Every path is checked before any is written, so that old and new splits are never mixed.
        const splits = Object.entries(await exportGrpo(store, { seed, onWarning })).map(([split, lines]) => ({
          lines,
          file: out === undefined ? undefined : outputFile("out", join(out, `${split}.jsonl`)),
        }));
        for (const { lines, file } of splits) await writeOut(lines, file);
      } else {
        const write = await {
          jsonl: async () => (await import("../../report/export/jsonl.ts")).exportJsonl,
          csv: async () => (await import("../../report/export/csv.ts")).exportCsv,
          promptfoo: async () => (await import("../../report/export/promptfoo.ts")).exportPromptfoo,
          inspect: async () => (await import("../../report/export/inspect.ts")).exportInspect,
        }[format]();
        await writeOut(write(store, { confirmed, onWarning }), out === undefined ? undefined : outputFile("out", out));
      }
    } finally {
      store.close();
    }
    return EXIT.done;
  },
};
