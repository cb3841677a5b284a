import { writeFileSync } from "node:fs";
import { withoutSecrets } from "../models/redact.ts";
import { junitError, markdownError } from "../report/gate/ci-formats.ts";
import type { Invocation } from "./command.ts";
import { outputFile } from "./output-file.ts";

/** CI reads these files whatever the exit code, and takes an empty one for a broken report, or for no failures. */
export function writeCiError({ junit, markdown }: Invocation["options"], message: string): void {
  for (const [flag, file, format] of [
    ["junit", junit, junitError],
    ["markdown", markdown, markdownError],
  ] as const) {
    try {
      if (file) writeFileSync(outputFile(flag, String(file)), format(withoutSecrets(message)));
    } catch {
      // The first error is the one to show.
    }
  }
}
