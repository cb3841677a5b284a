import type { Case, Draft } from "../../cases/case.ts";
import { caseFromRecord } from "../../cases/from-row.ts";
import type { ToolUse } from "../../cases/origin.ts";
import type { Label } from "../../features/labeller.ts";
import { InputError } from "../../input/input-error.ts";
import type { Reply } from "../../models/model.ts";
import type { Ask } from "../../models/recorded-model.ts";
import { writtenObjectIn } from "../../models/written-json.ts";
import type { PythonRunner } from "../../tools/python.ts";
import type { Workshop } from "./tool-talk.ts";

export interface WritingSettings {
  workshop: Workshop;
  python: PythonRunner;
  /** For simple work, such as describing errors. It may be a cheaper model. */
  askSimple: Ask;
  label: Label;
  /** Whether a second solve checks each reference before a confirmation case is asked. */
  checksReferences: boolean;
  /** The columns of a case that the user's prompt shows, which a new case therefore needs too. */
  columnsShown(parent: Case): string[];
}

export function recordIn(reply: Reply): Record<string, unknown> {
  if (reply.finish === "length") throw new InputError("it was cut off.");
  const record = writtenObjectIn(reply.text);
  if (!record) throw new InputError("it is not a JSON object.");
  return record;
}

/** Throws an `InputError` that tells the generator what is wrong with its case. */
export async function writtenCase(
  record: Record<string, unknown>,
  parent: Case,
  evidence: readonly ToolUse[],
  { columnsShown, python, workshop }: WritingSettings,
): Promise<Draft> {
  const columns = columnsShown(parent);
  const missing = columns.find((name) => record[name] === undefined);
  if (missing) throw new InputError(`it has no "${missing}".`);
  const { question, choices, answer, reference, tests, kind } = record;
  const draft = caseFromRecord({ question, choices, reference: answer ?? reference, tests, kind });
  const grounds = [...evidence];

  if (draft.kind === "code") {
    const job = { code: draft.reference[0] ?? "", tests: draft.tests };
    const { status, error } = await python.run(job, workshop.run.signal);
    if (status !== "ok") throw new InputError(`its answer does not pass its own tests (${error ?? status}).`);
    grounds.push({ tool: "python", input: job, output: "The reference passes the tests." });
  }
  const shown = Object.fromEntries(columns.map((name) => [name, record[name]]));
  return {
    ...draft,
    messages: parent.messages,
    metadata: shown,
    ...(columns.length > 0 && { shown: columns }),
    answerField: parent.answerField,
    origin: { evidence: grounds },
  };
}
