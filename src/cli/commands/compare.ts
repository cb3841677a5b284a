import { type Command, EXIT } from "../command.ts";
import { flag, JSON_FLAG } from "../flags.ts";

export const compareCommand: Command = {
  usage: "compare <runs...>",
  summary: "set later runs against the first: modes that persist, are fixed or are new; calls no model",
  flags: [flag("--html <file>", "path", "also write the comparison's page, as one file that works offline"), JSON_FLAG],
  async run({ args, options, json }) {
    const { z } = await import("zod");
    const { parseOptions, text } = await import("../../input/options.ts");
    const { compareRuns } = await import("../../report/compare/index.ts");
    const { compareReport } = await import("../../report/terminal/compare-report.ts");
    const { writeOut } = await import("../output.ts");
    const { html: file } = parseOptions(z.object({ html: text("a path").optional() }), options);
    const comparison = await compareRuns(args);
    if (file !== undefined) {
      const { comparisonHtml } = await import("../../report/page/offline.ts");
      await writeOut([comparisonHtml(comparison)], file);
    }
    await writeOut([json ? JSON.stringify(comparison, null, 2) : compareReport(comparison), "\n"]);
    return EXIT.done;
  },
};
