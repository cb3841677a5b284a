import type { ProbeSummary } from "../probe-summary.ts";
import { oneLine } from "../terminal/text.ts";
import { type GateRow, gateRows, gateTitle } from "./gate-rows.ts";
import type { GateSummary } from "./gate-summary.ts";

// A mode's title may be a model's words, so every text is escaped for the format that it goes into.

const SYNTHETIC = "Synthetic: the target is the planted model.";
const ELEMENTS = { fail: "failure", error: "error", skip: "skipped" };

function xml(text: string): string {
  return oneLine(text, 1000)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function junitReport(summary: GateSummary | ProbeSummary): string {
  const rows = gateRows(summary);
  const amount = (state: GateRow["state"]): number => rows.filter((row) => row.state === state).length;
  const totals = `tests="${rows.length}" failures="${amount("fail")}" errors="${amount("error")}" skipped="${amount("skip")}"`;
  const cases = rows.map(({ name, verdict, state, detail }) => {
    const message = xml(`${verdict}: ${detail}`);
    const body =
      state === "pass" ? `<system-out>${message}</system-out>` : `<${ELEMENTS[state]} message="${message}"/>`;
    return `    <testcase classname="weakspot" name="${xml(name)}">${body}</testcase>`;
  });
  const suite = xml(`${gateTitle(summary)}${summary.synthetic ? `. ${SYNTHETIC}` : ""}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite name="${suite}" ${totals}>
${cases.join("\n")}
  </testsuite>
</testsuites>
`;
}

/** A code span, since escapes alone would leave bare links and @-mentions live. */
function code(text: string): string {
  return `\`${oneLine(text, 300).replaceAll("`", "ˋ").replaceAll("|", "¦").replaceAll("<", "‹")}\``;
}

export function markdownReport(summary: GateSummary | ProbeSummary): string {
  const rows = gateRows(summary).map(({ name, verdict, state, detail }) => {
    const isOurs = name !== "The run";
    return `| ${state === "fail" ? `**${verdict}**` : verdict} | ${code(name)} | ${isOurs ? detail : code(detail)} |`;
  });
  return [
    `## Weakspot: ${summary.gate ? `gate ${summary.gate.result}` : "check"}`,
    code(gateTitle(summary)),
    ...(summary.synthetic ? [SYNTHETIC] : []),
    ["| Verdict | What | Evidence (95% intervals) |", "| --- | --- | --- |", ...rows].join("\n"),
  ]
    .join("\n\n")
    .concat("\n");
}
