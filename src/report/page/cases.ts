import { fullQuestion, readableReference } from "../../cases/case.ts";
import { evidenceOf, taskOf } from "../../cases/origin.ts";
import type { FoundModes } from "../../modes/mode.ts";
import type { RunStore } from "../../runs/run-store.ts";
import type { AskingSettings } from "../../trials/settings.ts";
import { targetMessages } from "../../trials/target-prompt.ts";
import type { Trial } from "../../trials/trial.ts";
import type { ReviewedTrial } from "../review/corrections.ts";
import { shellWord } from "../terminal/text.ts";
import { modesOf, trialsOf } from "../trials.ts";
import type { CaseDetail, CaseRow } from "./case-query.ts";

/** A run's cases as the page shows them. */
export class RunCases {
  readonly found: FoundModes;
  private readonly memberships = new Map<string, string[]>();

  constructor(private readonly store: RunStore) {
    this.found = modesOf(store);
    for (const mode of this.found.modes) {
      for (const id of mode.cases) this.memberships.set(id, [...(this.memberships.get(id) ?? []), mode.id]);
    }
  }

  *rows(): Generator<CaseRow> {
    for (const trial of trialsOf(this.store)) yield this.rowOf(trial);
  }

  find(id: string): CaseDetail | null {
    // Read to the end, since an unfinished query holds its snapshot of the run.
    let found: CaseDetail | null = null;
    for (const trial of trialsOf(this.store)) if (trial.case.id === id) found = this.detailOf(trial);
    return found;
  }

  modesWith({ case: { id }, mode }: Trial): string[] {
    return mode === undefined ? (this.memberships.get(id) ?? []) : [mode];
  }

  errorIn({ case: { id } }: Trial): string | undefined {
    return Object.hasOwn(this.found.errors, id) ? this.found.errors[id] : undefined;
  }

  detailOf(trial: ReviewedTrial): CaseDetail {
    const { header, folder } = this.store;
    const settings = header.settings as Partial<AskingSettings>;
    const { case: asked, reason, answer, detail, gradedBy, reasoning, move, parent, depth, secondSolve } = trial;
    const words = ["weakspot", "check", folder, "--case", asked.id, "--target", settings.target ?? "MODEL"];
    return {
      ...this.rowOf(trial),
      ...{ reason, answer, detail, gradedBy, reasoning, move, parent, depth, secondSolve },
      prompt: header.kind === "grade" ? undefined : targetMessages(asked, settings),
      original: trial.original,
      tests: asked.tests,
      error: this.errorIn(trial),
      family: taskOf(asked)?.family,
      evidence: evidenceOf(asked),
      command: words.map(shellWord).join(" "),
    };
  }

  private rowOf(trial: Trial): CaseRow {
    const { case: asked, outcome, phase, arm, response } = trial;
    const [question, reference] = [fullQuestion(asked), readableReference(asked)];
    return { id: asked.id, outcome, phase, arm, question, reference, response, modes: this.modesWith(trial) };
  }
}
