import type { Case } from "../../../core/case.ts";
import { isDecided, isFailure } from "../../../core/graded-case.ts";
import { pick, type Random } from "../../../numeric/random.ts";
import type { Survey } from "../../../sources/source.ts";
import type { Plan, Trial } from "../../../trials/trial.ts";
import { type Aim, SliceLeads } from "./slice-leads.ts";
import type { Strategy } from "./strategy.ts";

const MAX_DISCARDS = 12;

/** Such a row was chosen for the failures of others like it, so it is no fair sample of the dataset. */
export function followsALead({ move, arm }: Trial): boolean {
  return move === "micro" || arm === "fresh";
}

/**
 * Searches a dataset by its features. Blind draws serve every rule at once, and show each one's true rate. They seldom meet
 * a rare slice, so one that may be sharply weak gets rows of its own until it is settled.
 */
export class SliceCoverage implements Strategy {
  private readonly leads: SliceLeads;
  private readonly placeOf: Map<string, number>;
  /** The rows that may still be asked, in an order in which each group has a turn before any has a second. */
  private readonly unasked: Set<number>;
  private readonly groupCount: number;
  private readonly askedGroups = new Set<string>();
  private readonly heardGroups = new Set<string>();
  private readonly askedIds: string[] = [];
  private reworded = 0;
  /** In a row. */
  private discards = 0;

  /** `searched` is in a random order. */
  constructor(
    private readonly survey: Survey,
    searched: readonly Case[],
    known: readonly Trial[],
    private readonly aim: Aim = "find",
  ) {
    this.leads = new SliceLeads(survey);
    this.placeOf = new Map(survey.cases.map(({ id }, place) => [id, place]));
    const turns = new Map<string, number>();
    const turnOf = (row: Case): number => {
      const group = survey.groupOf(row);
      return turns.set(group, (turns.get(group) ?? 0) + 1).get(group)!;
    };
    for (const trial of known) turnOf(trial.case);
    const inTurns = searched.map((row) => ({ row, turn: turnOf(row) })).sort((a, b) => a.turn - b.turn);
    this.unasked = new Set(inTurns.map(({ row }) => this.placeOf.get(row.id)!));
    this.groupCount = turns.size;
    this.hear(known);
  }

  next(random: Random): Plan | undefined {
    const { cases, groupOf } = this.survey;
    const [first] = this.unasked;
    if (first === undefined) {
      // What is left to find is brittleness to wording, so each row is reworded in turn.
      const parent = this.askedIds[this.reworded % this.askedIds.length];
      return parent !== undefined && this.discards < MAX_DISCARDS ? { move: "micro", parent } : undefined;
    }
    const isOpen = (place: number): boolean => this.unasked.has(place) && !this.askedGroups.has(groupOf(cases[place]!));
    for (let lead = this.leads.best(this.aim); lead; lead = this.leads.best(this.aim)) {
      const [open, parent] = [[...lead.slice.rows.filter(isOpen)], lead.lastFailure?.id];
      if (open.length > 0) return { move: parent ? "micro" : "macro", parent, row: cases[pick(random, open)]!.id };
      // Rows never open again, so noting this changes no later choice.
      lead.isClosed = true;
    }
    if (this.askedGroups.size < this.groupCount)
      for (const place of this.unasked) if (isOpen(place)) return { move: "sample", row: cases[place]!.id };
    return { move: "sample", row: cases[first]!.id };
  }

  started({ move, row }: Plan): void {
    if (row !== undefined) {
      this.take(this.placeOf.get(row)!);
      this.leads.addPending(this.placeOf.get(row)!, 1);
    } else if (move === "micro") this.reworded++;
  }

  ended({ row }: Plan, trial: Trial | undefined): void {
    if (row !== undefined) this.leads.addPending(this.placeOf.get(row)!, -1);
    else this.discards = trial ? 0 : this.discards + 1;
    if (trial) this.hear([trial]);
  }

  /** Only the first result of a group counts, since the others would repeat it. */
  private hear(trials: readonly Trial[]): void {
    const results = trials.flatMap((trial) => {
      const place = this.placeOf.get(trial.case.id);
      if (place !== undefined) this.take(place);
      if (place === undefined || !isDecided(trial)) return [];
      this.askedIds.push(trial.case.id);
      const group = this.survey.groupOf(trial.case);
      if (this.heardGroups.has(group)) return [];
      this.heardGroups.add(group);
      return { place, failed: isFailure(trial), isAimed: followsALead(trial) };
    });
    this.leads.add(results);
  }

  private take(place: number): void {
    this.unasked.delete(place);
    this.askedGroups.add(this.survey.groupOf(this.survey.cases[place]!));
  }
}
