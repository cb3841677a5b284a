import type { Case } from "../../../core/case.ts";
import { type Slice, slicesByRow } from "../../../features/slices.ts";
import type { Survey } from "../../../sources/source.ts";
import { observationsOf } from "../../../study/observations.ts";
import { riskModel } from "../../../study/risk.ts";
import { search } from "../../../study/search.ts";
import { ENOUGH_FAILURES } from "./strategy.ts";

/** A sharp weak spot fails this share of the rows that would otherwise pass. Milder ones are best found by blind draws. */
const SHARP = 0.6;
/** At these odds against its being a sharp weak spot, a slice is worth less than a blind draw. At the same odds for it, it is found. */
const SURE_LOG_ODDS = Math.log(500);
/** So many results settle a doubtful slice, and give a weak one a usable interval. */
const ENOUGH_RESULTS = 20;
/** The results are studied again each time that they have grown by this factor. */
const GROWTH = 1.25;

interface Result {
  place: number;
  failed: boolean;
  isAimed: boolean;
}

/** A search leaves a weak spot once it is found, so as to find others. A confirmation goes on to measure it. */
export type Aim = "find" | "measure";

export interface Lead {
  slice: Slice;
  /** The log of the odds that it is a sharp weak spot. Before any result, those odds are its share of the error rate. */
  logOdds: number;
  results: number;
  failures: number;
  pending: number;
  lastFailure?: Case;
  /** It has no row left to ask, or too few in all to be confirmed. */
  isClosed: boolean;
}

/** Each wave of a confirmation starts a search of its own on the same survey. */
const indexes = new WeakMap<Survey, Int32Array[]>();

/** Which slices may be sharp weak spots. Each is weighed against the rules that the study has found, so it cannot live on theirs. */
export class SliceLeads {
  private readonly leads: Lead[];
  private readonly byRow: Int32Array[];
  private readonly results: Result[] = [];
  private riskAt: (place: number) => number = () => 0.5;
  private studied = 0;

  constructor(private readonly survey: Survey) {
    this.leads = survey.slices.map((slice) => ({
      isClosed: slice.rows.length < 2 * ENOUGH_FAILURES,
      slice,
      logOdds: Math.log(slice.share),
      results: 0,
      failures: 0,
      pending: 0,
    }));
    if (!indexes.has(survey)) indexes.set(survey, slicesByRow(survey.slices, survey.cases.length));
    this.byRow = indexes.get(survey)!;
  }

  /** The likeliest of those that need more results. Rows that await their replies count as passes, which spreads the calls. */
  best(aim: Aim): Lead | undefined {
    let best: Lead | undefined;
    let highest = -SURE_LOG_ODDS;
    for (const lead of this.leads) {
      const logOdds = lead.logOdds + lead.pending * Math.log(1 - SHARP);
      if (logOdds <= highest || lead.isClosed || lead.results + lead.pending >= ENOUGH_RESULTS) continue;
      const isFound = lead.logOdds >= SURE_LOG_ODDS && lead.failures + lead.pending >= ENOUGH_FAILURES;
      if (aim === "measure" || !isFound) [best, highest] = [lead, logOdds];
    }
    return best;
  }

  addPending(place: number, count: 1 | -1): void {
    for (const at of this.byRow[place]!) this.leads[at]!.pending += count;
  }

  add(results: readonly Result[]): void {
    for (const result of results) this.results.push(result);
    if (this.results.length > GROWTH * this.studied) this.study();
    else for (const result of results) this.weigh(result);
  }

  private weigh({ place, failed }: Result): void {
    // No failure so far does not make the first one impossible.
    const usual = Math.max(this.riskAt(place), 1 / (this.studied + 2));
    const evidence = Math.log(failed ? 1 + (SHARP * (1 - usual)) / usual : 1 - SHARP);
    for (const at of this.byRow[place]!) {
      const lead = this.leads[at]!;
      lead.logOdds += evidence;
      lead.results++;
      lead.failures += Number(failed);
      if (failed) lead.lastFailure = this.survey.cases[place];
    }
  }

  private study(): void {
    const { results, byRow } = this;
    const held = new Map<number, number[]>();
    for (const [result, { place }] of results.entries())
      for (const at of byRow[place]!) (held.get(at) ?? held.set(at, []).get(at)!).push(result);
    // Without their measures, thresholds stay where they are listed, so every condition of a rule is that of a slice.
    const slices = [...held].map(([at, rows]) => ({
      ...this.leads[at]!.slice,
      rows: Int32Array.from(rows),
      measure: undefined,
    }));
    const observed = results.map(({ failed }, group) => ({ value: Number(failed), group }));
    const rules = search(observationsOf("failure", observed), slices)
      .filter(({ stands }) => stands)
      .map(({ rule }) => rule.map((condition) => this.leads.findIndex(({ slice }) => slice.condition === condition)));
    const termsAt = (place: number): number[] =>
      [...rules.keys()].filter((rule) => rules[rule]!.every((at) => byRow[place]!.includes(at)));
    // Rows that followed a lead would make the usual rate look high, unless a rule now accounts for them.
    const fair = results
      .map((result) => ({ ...result, terms: termsAt(result.place) }))
      .filter(({ isAimed, terms }) => !isAimed || terms.length > 0);
    const riskOf = riskModel(fair, rules.length);
    this.riskAt = (place) => riskOf(termsAt(place));
    this.studied = results.length;
    for (const lead of this.leads)
      Object.assign(lead, { logOdds: Math.log(lead.slice.share), results: 0, failures: 0 });
    for (const result of this.results) this.weigh(result);
  }
}
