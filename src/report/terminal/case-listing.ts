import { type Case, fullQuestion, readableReference } from "../../cases/case.ts";
import { tally } from "../../numeric/statistics.ts";
import { count, inert, lines, oneLine } from "./text.ts";

function indented(text: string): string {
  return inert(text).replace(/^/gm, "  ");
}

/** Every case whole, so that a person can see whether a file was read as it was meant. */
export function* caseListing(cases: readonly Case[]): Generator<string> {
  for (const each of cases) {
    yield `${lines(
      `${oneLine(each.id)} (${each.kind})`,
      ...(each.messages ?? []).map(({ role, content }) => indented(`[${role}] ${content}`)),
      indented(fullQuestion(each)),
      indented(each.tests ? `Tests:\n${each.tests.join("\n")}` : `Reference: ${readableReference(each)}`),
    )}\n\n`;
  }
  const kinds = tally(cases.map(({ kind }) => kind)).map(([kind, amount]) => `${count(amount)} ${kind}`);
  yield `${count(cases.length, "case")}: ${kinds.join(", ")}\n`;
}
