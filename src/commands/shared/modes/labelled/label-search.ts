import type { Case } from "../../../../core/case.ts";
import { type GradedCase, isFailure, rateOf } from "../../../../core/graded-case.ts";
import type { Region } from "../../../../core/rule.ts";
import type { LabelBook } from "../../../../features/label-book.ts";
import { hasLabels, labelledFeature, propertiesIn } from "../../../../features/labelled.ts";
import type { Label } from "../../../../features/labeller.ts";
import type { QuestionVectors } from "../../../../features/nearness.ts";
import { matcherOf, ruleWording, stageOf } from "../../../../features/rule.ts";
import { setAside } from "../../../../features/set-aside.ts";
import { withShares } from "../../../../features/shares.ts";
import { type Slice, slicesOf } from "../../../../features/slices.ts";
import type { Ask } from "../../../../models/recorded-model.ts";
import { randomStream, shuffled } from "../../../../numeric/random.ts";
import type { Rows } from "../../../../numeric/rows.ts";
import { squaredDistance } from "../../../../numeric/vectors.ts";
import type { ActiveRun } from "../../../../runs/active-run.ts";
import type { Survey } from "../../../../sources/source.ts";
import type { Observations } from "../../../../study/observations.ts";
import { FEWEST_FAILURES, type Searched, type Searching, search } from "../../../../study/search.ts";
import { type Contrast, PAIRS_SHOWN, proposeProperties } from "./propose.ts";

/** The most rows that are labelled. They are drawn with no regard to their results, so their rates are fair. */
export const MOST_LABELLED = 2400;
const NEARLY_ALL = 0.8;

interface Labelling {
  run: ActiveRun;
  /** The generator, which proposes the properties. */
  ask: Ask;
  label: Label;
  book: LabelBook;
  vectors: QuestionVectors;
  about?: string;
  seed: number;
  /** Given where these same cases must test the properties. Some groups are then set aside to suggest them. */
  groupOf?(testCase: Case): string;
}

/** No pass is shown twice. */
async function contrastsOf(
  failures: GradedCase[],
  passes: GradedCase[],
  vectors: QuestionVectors,
): Promise<Contrast[]> {
  await vectors.learn([...failures, ...passes].map((each) => each.case));
  const free = new Map(passes.map((pass) => [pass, vectors.of(pass.case)!]));
  return failures.map((failure) => {
    const own = vectors.of(failure.case)!;
    const [nearest] = [...free]
      .map(([pass, vector]) => ({ pass, distance: squaredDistance(vector, own) }))
      .sort((a, b) => a.distance - b.distance);
    if (nearest) free.delete(nearest.pass);
    return { failure, pass: nearest?.pass };
  });
}

/**
 * Has the generator propose properties from these decided cases, and labels a sample of them into the book. It returns the
 * properties that have labels, and the groups that were set aside. Those in `kept` belong to modes that stand already.
 */
export async function labelSearched(
  graded: readonly GradedCase[],
  { run, ask, label, book, vectors, about, seed, groupOf }: Labelling,
  kept: readonly string[] = [],
): Promise<{ properties: string[]; suggesting?: Set<string> }> {
  const none = { properties: [] };
  const sample = shuffled(randomStream(seed, "labelled"), graded).slice(0, MOST_LABELLED);
  const [failures, passes] = [sample.filter(isFailure), sample.filter((each) => !isFailure(each))];
  if (failures.length < FEWEST_FAILURES || passes.length === 0) return none;
  const suggesting =
    groupOf &&
    setAside(
      sample.map((each) => groupOf(each.case)),
      PAIRS_SHOWN / failures.length,
      seed,
    );
  const isShowable = (each: GradedCase): boolean => !suggesting || suggesting.has(groupOf!(each.case));
  const shown = failures.filter(isShowable).slice(0, PAIRS_SHOWN);
  if (shown.length === 0) return none;
  run.progress({ stage: "propose", done: 0, total: 1 });
  const contrasts = await contrastsOf(shown, passes.filter(isShowable), vectors);
  const proposed = await proposeProperties(ask, contrasts, about);
  if (proposed.length === 0)
    run.warn("The generator proposed no usable property of the inputs, so modes use only the built-in features.");

  const properties = [...new Set([...kept, ...proposed])];
  if (properties.length === 0) return none;
  const cases = sample.map((each) => each.case);
  await book.fill(run.store, label, properties, cases);
  if (cases.some((each) => hasLabels(book.on(each), properties))) return { properties, suggesting };
  run.warn("The model that labels cases gave no usable labels, so modes use only the built-in features.");
  return none;
}

/** Adds a slice for the cases that have each property. */
export function withLabelSlices(survey: Survey, book: LabelBook, properties: readonly string[]): Survey {
  if (properties.length === 0) return survey;
  const cases = survey.cases.map((each) => book.on(each));
  const slices = slicesOf(
    cases,
    { features: properties.map(labelledFeature), topicsIn: [] },
    randomStream("no topics"),
  );
  const having = slices.filter(({ condition }) => condition.oneOf?.[0] === "true");
  return { ...survey, slices: withShares([...survey.slices, ...having], cases.length) };
}

/** Whether a case may count in a test of these properties. */
export function canTest(properties: readonly string[], testCase: Case, { suggesting, groupOf }: Survey): boolean {
  return properties.length === 0 || (hasLabels(testCase, properties) && !suggesting?.has(groupOf(testCase)));
}

/**
 * Properties compete with all other rules on the rows in `scope`, which can test them. The other rules are then searched on
 * every row, without those that mostly repeat a property: in rows that have no labels, they would stand in for it.
 */
export function searchWithLabels(
  observations: Observations,
  slices: readonly Slice[],
  { scope, given = [], ...searching }: Searching & { scope: Uint8Array },
): Searched[] {
  const builtIn = slices.filter(({ feature }) => feature.tier !== "label");
  const labelled = builtIn.length < slices.length ? search(observations, slices, { ...searching, given, scope }) : [];
  const properties = labelled.filter(({ rule }) => propertiesIn(rule).length > 0);
  // A behaviour must not hide a weak kind of task.
  const standing = properties.flatMap(({ stands, rule, rows }) => (stands && stageOf(rule) === 0 ? [rows] : []));
  const explained = new Set(standing.flatMap((rows) => [...rows]));
  const isOwn = (rows: Rows): boolean => {
    const failures = rows.filter((row) => scope[row] && observations.values[row]);
    return failures.filter((row) => explained.has(row)).length <= NEARLY_ALL * failures.length;
  };
  const others = explained.size > 0 ? builtIn.filter(({ rows }) => isOwn(rows)) : builtIn;
  return [...properties, ...search(observations, others, { ...searching, given: [...given, ...standing] })];
}

/**
 * A search that follows its failures leaves few passes to set a property against, so the results alone would seldom pick one.
 * A property whose cases nearly all fail is therefore a candidate as it stands, and new pairs decide.
 */
export function suspectedProperties(graded: readonly GradedCase[], properties: readonly string[]): Region[] {
  const overall = rateOf(graded);
  return properties
    .map((property) => {
      const rule = [{ feature: labelledFeature(property).id, oneOf: ["true"] }];
      const isInside = matcherOf(rule);
      return { rule, ...rateOf(graded.filter((each) => isInside(each.case))) };
    })
    .filter(({ failed, of }) => failed >= FEWEST_FAILURES && failed / of >= NEARLY_ALL)
    .filter(({ failed, of }) => failed / of > overall.failed / overall.of)
    .sort((a, b) => b.failed / (b.of + 1) - a.failed / (a.of + 1))
    .map(({ rule }) => ({ rule, within: [], where: ruleWording(rule) }));
}
