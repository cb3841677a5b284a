import type { Conduct } from "../../../core/conduct.ts";
import type { Finding } from "../../../core/finding.ts";
import { type GradedCase, isDecided, isFailure } from "../../../core/graded-case.ts";
import { isConfirmed, type Mode } from "../../../core/mode.ts";
import type { Studied } from "../../../core/studied.ts";
import { withConduct } from "../../../features/behaviours/conduct.ts";
import { instancesIn } from "../../../features/behaviours/instances.ts";
import { behaviourWording } from "../../../features/behaviours/wording.ts";
import type { Feature } from "../../../features/feature.ts";
import { stageOf } from "../../../features/rule.ts";
import { randomStream } from "../../../numeric/random.ts";
import type { Rate } from "../../../numeric/significance.ts";
import { measureOf } from "../../../study/findings/causes.ts";
import { findingsFrom } from "../../../study/findings/findings.ts";
import { InstanceTally } from "../../../study/findings/instances.ts";
import { countIn, type Tested } from "../../../study/findings/tested.ts";
import { entriesOf, isFairControl, type Round } from "../../../study/round.ts";
import { asStudied } from "../../../study/studied.ts";

/** A measure of a text is slow to read, and a curve needs no more cases than this. */
const MOST_MEASURED = 20_000;

/** The failures that the findings account for, of those among the cases that their modes were tested on. */
export interface Accounted {
  failures: number;
  of: number;
  cases: number;
  /** Some of these cases were drawn for one mode, so the counts do not say how common a finding is. */
  areDrawn: boolean;
}

/** Gathers what findings need as the trials go by, and keeps only an example of each instance. */
export class FindingTally {
  private readonly insideOf = new Map<string, readonly string[]>();
  private readonly tested: Tested[] = [];
  private readonly measures = new Map<string, { feature: Feature; rates: Map<number, Rate>; isSample: boolean }>();
  private readonly instances = new Map<string, InstanceTally>();
  private readonly examples = new Map<string, { failure: GradedCase; modes: number }>();
  private readonly random = randomStream(0, "curves");
  private areDrawn = false;

  constructor(
    private readonly modes: readonly Mode[],
    rounds: readonly Round[],
    private readonly studied?: Studied,
  ) {
    const confirmed = modes.filter(isConfirmed);
    const telling = rounds.filter(({ tests }) => tests.some(({ mode }) => confirmed.some(({ id }) => id === mode)));
    for (const entry of entriesOf(telling)) {
      const { id, inside, twin, drawn } = entry;
      // What was sought out for a candidate that fell would make the usual rate look high.
      if (!isFairControl(entry) && !confirmed.some((mode) => inside.includes(mode.id))) continue;
      this.insideOf.set(id, this.insideOf.get(id)?.concat(inside) ?? inside);
      if (twin !== undefined && !this.insideOf.has(twin)) this.insideOf.set(twin, []);
      if (drawn || entry.isAimed || twin !== undefined) this.areDrawn = true;
    }
    for (const { id, rule } of confirmed) if (stageOf(rule) > 0) this.instances.set(id, new InstanceTally(rule));
    for (const feature of confirmed.flatMap((mode) => measureOf(mode) ?? [])) {
      const isSample = feature.tier !== "column" && this.insideOf.size > MOST_MEASURED;
      this.measures.set(feature.id, { feature, rates: new Map(), isSample });
    }
  }

  add(trial: GradedCase): void {
    const inside = this.insideOf.get(trial.case.id);
    if (!inside) return;
    const graded = asStudied(trial, this.studied);
    if (!isDecided(graded)) return;
    const score = this.studied && graded.score;
    const failed = isFailure(graded);
    this.tested.push({ failed, score, inside });
    const read = this.instances.size > 0 ? withConduct(graded) : graded.case;
    for (const id of inside) if (read.conduct) this.instances.get(id)?.add(read.conduct, failed, score);
    if (failed && read.conduct) this.keepExample(graded, read.conduct, inside);
    const isSampled = this.random() * this.insideOf.size < MOST_MEASURED;
    for (const { feature, rates, isSample } of this.measures.values()) {
      const value = isSample && !isSampled ? Number.NaN : Number(feature.read(read));
      if (Number.isNaN(value)) continue;
      const rate = rates.get(value) ?? rates.set(value, { failed: 0, of: 0 }).get(value)!;
      countIn(rate, { failed, score });
    }
  }

  /** A failure in this mode that shows this instance of its behaviour. */
  exampleOf(mode: string, instance: string): GradedCase | undefined {
    return this.examples.get(`${mode} ${instance}`)?.failure;
  }

  /** The failure that lies in the fewest confirmed modes shows a behaviour most plainly. */
  private keepExample(failure: GradedCase, conduct: Conduct, inside: readonly string[]): void {
    const holding = this.modes.filter((mode) => isConfirmed(mode) && inside.includes(mode.id));
    for (const { id, rule } of holding) {
      for (const key of instancesIn(conduct, rule).map((each) => `${id} ${behaviourWording(each)}`))
        if (holding.length < (this.examples.get(key)?.modes ?? Infinity))
          this.examples.set(key, { failure, modes: holding.length });
    }
  }

  result(): { findings: Finding[]; accounted?: Accounted } {
    const { modes, tested, measures, areDrawn } = this;
    const findings = findingsFrom(modes, tested, measures, this.studied).map((finding) =>
      finding.kind === "behaviour" ? (this.instances.get(finding.modes[0]!)?.addedTo(finding) ?? finding) : finding,
    );
    if (findings.length === 0 || this.studied) return { findings };
    const failures = findings.reduce((sum, { excessFailures }) => sum + excessFailures, 0);
    const of = tested.filter(({ failed }) => failed).length;
    return { findings, accounted: { failures, of, cases: tested.length, areDrawn } };
  }
}
