import type { Case } from "../../cases/case.ts";
import { type Slice, slicesByRow } from "../../features/slices.ts";
import { isDecided, isFailure } from "../../grading/graded-case.ts";
import { mistakesOf } from "../../modes/errors.ts";
import { integer, type Random } from "../../numeric/random.ts";
import type { Survey } from "../../sources/source.ts";
import type { Plan, Trial } from "../../trials/trial.ts";
import { ENOUGH_FAILURES, type Strategy } from "./strategy.ts";

/** How much of the way from the usual failure rate to certain failure a weak spot may go, and how likely each is. */
const STRENGTHS = [
  { step: 0.2, prior: 0.5 },
  { step: 0.45, prior: 0.25 },
  { step: 0.8, prior: 0.25 },
];
/** The weak spots that a model is expected to have. */
const EXPECTED_SPOTS = 6;
/** A slice needs no more results once it is this likely to be weak. Confirmation does the rest. */
const SURE = 0.65;
/** After this many results a slice counts for a quarter, so that one doubtful lead cannot take the whole budget. */
const PATIENCE = 50;
const SEVERAL_BUGS = { share: 0.08, failuresEach: 10, most: 4 };
/** A larger slice gets enough results from the other draws. */
const LARGEST_SHARE = 0.3;
/** A slice with fewer rows than this could not be confirmed. */
const FEWEST_ROWS = 15;
/** Draws that follow no lead. They give the usual rate, and find what no slice describes. */
const BLIND_SHARE = 0.15;
/** The usual rate is estimated again each time the results have grown by this share. */
const REFRESH_GROWTH = 0.05;
const MAX_DISCARDS = 12;

interface Lead {
  slice: Slice;
  /** Over the results that no settled slice explains. */
  tried: number;
  failed: number;
  pending: number;
  lastFailure?: string;
  chance: number;
  /** How fast asking its rows is expected to establish a weak spot. */
  worth: number;
  isClosed: boolean;
}

const divergence = (rate: number, usual: number): number =>
  rate * Math.log(rate / usual) + (1 - rate) * Math.log((1 - rate) / (1 - usual));

/**
 * Searches a dataset by its features. Every column value, threshold, topic and word is a slice that may be weak, and the
 * next row comes from the slice that is nearest to being shown so. A slice that has been shown weak is left alone.
 */
export class SliceCoverage implements Strategy {
  private readonly leads: Lead[];
  private readonly leadsOf: Int32Array[];
  private readonly placeOf: Map<string, number>;
  /** The rows that may still be asked. */
  private readonly unasked: Set<number>;
  private readonly askedGroups = new Set<string>();
  private readonly heardGroups = new Set<string>();
  private readonly explained: Uint8Array;
  private readonly results: { place: number; trial: Trial; failed: boolean; isBlind: boolean }[] = [];
  private readonly askedIds: string[] = [];
  private usualRate = 0.5;
  private refreshAt = 0;
  private reworded = 0;
  /** In a row. */
  private discards = 0;

  constructor(
    private readonly survey: Survey,
    searched: readonly Case[],
    seeds: readonly Trial[],
  ) {
    const { cases } = survey;
    const slices = survey.slices.filter(
      ({ rows, isVague }) => !isVague && rows.length >= FEWEST_ROWS && rows.length <= LARGEST_SHARE * cases.length,
    );
    this.leads = slices.map((slice) => ({
      slice,
      tried: 0,
      failed: 0,
      pending: 0,
      chance: 0,
      worth: 0,
      isClosed: false,
    }));
    this.leadsOf = slicesByRow(slices, cases.length);
    this.placeOf = new Map(cases.map(({ id }, place) => [id, place]));
    this.unasked = new Set(searched.map(({ id }) => this.placeOf.get(id)!));
    this.explained = new Uint8Array(cases.length);
    for (const seed of seeds) this.ended({ move: "sample" }, seed);
  }

  next(random: Random): Plan | undefined {
    const idAt = (place: number): string => this.survey.cases[place]!.id;
    const [first] = this.unasked;
    if (first === undefined) {
      // What is left to find is brittleness to wording, so each row is reworded in turn.
      const parent = this.askedIds[this.reworded % this.askedIds.length];
      return parent !== undefined && this.discards < MAX_DISCARDS ? { move: "micro", parent } : undefined;
    }
    for (let lead = random() < BLIND_SHARE ? undefined : this.bestLead(); lead; lead = this.bestLead()) {
      const place = this.openRowOf(lead, random);
      if (place !== undefined)
        return { move: lead.lastFailure ? "micro" : "macro", parent: lead.lastFailure, row: idAt(place) };
      // Rows never open again, so noting this changes no later choice.
      lead.isClosed = true;
    }
    return { move: "sample", row: idAt(first) };
  }

  started({ move, row }: Plan): void {
    if (row === undefined) {
      if (move === "micro") this.reworded++;
      return;
    }
    this.take(this.placeOf.get(row)!);
    for (const at of this.leadsOf[this.placeOf.get(row)!]!) this.leads[at]!.pending++;
  }

  ended({ move, row }: Plan, trial: Trial | undefined): void {
    if (row !== undefined) for (const at of this.leadsOf[this.placeOf.get(row)!]!) this.leads[at]!.pending--;
    else this.discards = trial ? 0 : this.discards + 1;
    const place = trial && this.placeOf.get(trial.case.id);
    if (!trial || place === undefined) return;
    this.take(place);
    if (!isDecided(trial)) return;
    this.askedIds.push(trial.case.id);
    const group = this.survey.groupOf(trial.case);
    if (this.heardGroups.has(group) || this.explained[place]) return;
    this.heardGroups.add(group);
    this.results.push({ place, trial, failed: isFailure(trial), isBlind: move === "sample" });

    const touched = this.count(place, isFailure(trial), 1);
    if (isFailure(trial)) for (const lead of touched) lead.lastFailure = trial.case.id;
    if (this.results.length >= this.refreshAt) this.refresh();
    else for (const lead of touched) this.assess(lead);
    const [sure] = touched
      .filter(({ chance, failed }) => chance >= SURE && failed >= ENOUGH_FAILURES)
      .sort((a, b) => b.chance - a.chance);
    if (sure && sure.failed >= this.failuresNeeded(sure)) this.settle(sure);
  }

  /** A broad slice whose failures differ may hold several bugs, and each needs failures of its own to be told apart. */
  private failuresNeeded({ slice: { rows } }: Lead): number {
    if (rows.length < SEVERAL_BUGS.share * this.survey.cases.length) return ENOUGH_FAILURES;
    const own = this.results.filter(
      ({ place, trial }) => isFailure(trial) && !this.explained[place] && rows.includes(place),
    );
    const errors = new Set(mistakesOf(own.map(({ trial }) => trial)).map(({ error }) => error)).size;
    return errors > 1 ? SEVERAL_BUGS.failuresEach * Math.min(errors, SEVERAL_BUGS.most) : ENOUGH_FAILURES;
  }

  private take(place: number): void {
    this.unasked.delete(place);
    this.askedGroups.add(this.survey.groupOf(this.survey.cases[place]!));
  }

  private count(place: number, failed: boolean, step: 1 | -1): Lead[] {
    return Array.from(this.leadsOf[place]!, (at) => {
      const lead = this.leads[at]!;
      lead.tried += step;
      if (failed) lead.failed += step;
      return lead;
    });
  }

  /** Its results no longer speak for the other slices that hold the same rows. */
  private settle({ slice }: Lead): void {
    const own = new Set(slice.rows.filter((place) => !this.explained[place]));
    for (const { place, failed } of this.results) if (own.has(place)) this.count(place, failed, -1);
    for (const place of own) this.explained[place] = 1;
    this.refresh();
  }

  private refresh(): void {
    this.refreshAt = this.results.length * (1 + REFRESH_GROWTH);
    let [failures, weight] = [0.5, 2];
    for (const { place, failed, isBlind } of this.results) {
      // Leads are followed because they fail, so their results overstate the usual rate.
      const own = this.explained[place] ? 0 : isBlind ? 1 : 0.2;
      failures += own * Number(failed);
      weight += own;
    }
    this.usualRate = failures / weight;
    for (const lead of this.leads) this.assess(lead);
  }

  private assess(lead: Lead): void {
    const { usualRate: usual } = this;
    const { slice, tried, failed } = lead;
    let [odds, pace] = [0, 0];
    for (const { step, prior } of STRENGTHS) {
      const rate = usual + step * (1 - usual);
      const evidence = failed * Math.log(rate / usual) + (tried - failed) * Math.log(1 - step);
      const own = EXPECTED_SPOTS * prior * Math.exp(Math.min(50, evidence - slice.cost));
      odds += own;
      pace += own * divergence(rate, usual);
    }
    lead.chance = odds / (1 + odds);
    lead.worth = pace / (1 + odds) / (1 + tried / PATIENCE) ** 2;
  }

  private bestLead(): Lead | undefined {
    let best: Lead | undefined;
    let highest = 0;
    for (const lead of this.leads) {
      // A slice that is waiting for replies should hear them first.
      const worth = lead.isClosed ? 0 : lead.worth / (1 + lead.pending);
      if (worth > highest) [best, highest] = [lead, worth];
    }
    return best;
  }

  /** Any of the slice's rows, so that the slices which only overlap it soon fall behind. */
  private openRowOf({ slice: { rows } }: Lead, random: Random): number | undefined {
    const isOpen = (place: number): boolean =>
      this.unasked.has(place) &&
      !this.explained[place] &&
      !this.askedGroups.has(this.survey.groupOf(this.survey.cases[place]!));
    for (let attempt = 0; attempt < 8; attempt++) {
      const place = rows[integer(random, 0, rows.length - 1)]!;
      if (isOpen(place)) return place;
    }
    const open = rows.filter(isOpen);
    return open[integer(random, 0, open.length - 1)];
  }
}
