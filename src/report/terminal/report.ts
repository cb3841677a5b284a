import type { ProbeSummary } from "../probe-summary.ts";
import { probeReport } from "./probe-report.ts";

export function terminalReport(summary: ProbeSummary): string {
  return probeReport(summary);
}
