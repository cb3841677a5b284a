import type { Case, Draft } from "../core/case.ts";
import type { Condition } from "../core/rule.ts";
import type { Random } from "../numeric/random.ts";
import { areSame, rowsWhere } from "../numeric/rows.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Cut, Feature } from "./feature.ts";
import { fewestSharing, withoutNearCopies } from "./repeats.ts";
import { LONGEST_VALUE } from "./shape.ts";
import { withShares } from "./shares.ts";
import type { TextField } from "./text.ts";
import { exampleAmong, findTopics, leadingTerms, topicFeature } from "./topics.ts";
import { topicWords } from "./words.ts";

const FEWEST_ROWS = 3;
/** A cut that leaves out fewer of the rows than this could hardly fail more than the average row does. */
const FEWEST_LEFT_OUT = 1 / 50;
/** Unless this share of a topic's rows have one of the words that name it, it is a bag of unrelated texts. */
const NAMED_SHARE = 3 / 4;

/** The cases that meet one condition. */
export interface Slice extends Cut {
  /** Its part of the error rate. So many slices are looked at that each must bring more evidence than one test would. */
  share: number;
}

/** They set apart a half of the rows, a quarter and so on, at either end. One that passes is then moved to the edge itself. */
function thresholdCuts(feature: Feature, cases: readonly Draft[]): Cut[] {
  const values = Float64Array.from(cases, (each) => Number(feature.read(each) ?? Number.NaN));
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const cutAt = (bound: Pick<Condition, "min" | "max">, holds: (value: number) => boolean): Cut => ({
    feature,
    measure: values,
    condition: { feature: feature.id, ...feature.stored, ...bound },
    rows: rowsWhere(values.length, (row) => holds(values[row]!)),
  });
  const starts = new Set<number>();
  for (let tail = sorted.length / 2; tail >= FEWEST_ROWS / 2; tail /= 2)
    for (const place of [tail, sorted.length - tail]) starts.add(sorted[Math.floor(place)]!);
  return [...starts].flatMap((min) => {
    const max = sorted[sorted.indexOf(min) - 1];
    return max === undefined ? [] : [cutAt({ min }, (value) => value >= min), cutAt({ max }, (value) => value <= max)];
  });
}

function valuesOf(value: ReturnType<Feature["read"]>): readonly string[] {
  return typeof value === "object" ? value : value === undefined ? [] : [String(value)];
}

function valueCuts(feature: Feature, cases: readonly Draft[]): Cut[] {
  if (feature.cuts) return feature.cuts(cases);
  const byValue = new Map<string, number[]>();
  for (const [row, each] of cases.entries()) {
    for (const value of valuesOf(feature.read(each))) {
      const rows = byValue.get(value) ?? byValue.set(value, []).get(value)!;
      if (rows.at(-1) !== row) rows.push(row);
    }
  }
  // An option's text is a name only when it has a word, and recurs as often as a phrase must.
  const isName = (value: string, { length }: number[]): boolean =>
    feature.tier !== "word" || (length >= fewestSharing(cases.length) && /\p{L}{2}|\p{Lo}/u.test(value));
  const values = [...byValue].filter(
    ([value, rows]) => rows.length >= FEWEST_ROWS && value.length <= LONGEST_VALUE && isName(value, rows),
  );
  const cuts: Cut[] = values.map(([value, rows]) => ({
    feature,
    condition: { feature: feature.id, oneOf: [value] },
    rows: Int32Array.from(rows),
  }));
  // All but the usual value, such as every language but English.
  const usual = values.find(([, rows]) => rows.length > cases.length / 2)?.[0];
  if (
    usual !== undefined &&
    byValue.size > 2 &&
    feature.type === "category" &&
    !["file", "kind"].includes(feature.id)
  ) {
    const rows = Int32Array.from([...byValue].flatMap(([value, own]) => (value === usual ? [] : own))).sort();
    cuts.push({ feature, condition: { feature: feature.id, noneOf: [usual] }, rows });
  }
  return cuts;
}

function topicCuts(field: TextField, cases: readonly Draft[], random: Random): Cut[] {
  const texts = cases.map((each) => topicWords(field.read(each) ?? ""));
  const rowsWith = new Map<string, number[]>();
  for (const [row, words] of texts.entries()) {
    for (const word of words) (rowsWith.get(word) ?? rowsWith.set(word, []).get(word)!).push(row);
  }
  const cuts = findTopics(texts, random).flatMap(({ terms, share }) => {
    const scores = new Float64Array(cases.length);
    for (const word in terms)
      for (const row of rowsWith.get(word)!) scores[row]! += terms[word]! / Math.sqrt(texts[row]!.length);
    const ranked = scores.filter((score) => score > 0).sort();
    const min = Math.floor(1000 * ranked[Math.max(0, ranked.length - Math.ceil(share * cases.length))]!) / 1000;
    const rows = rowsWhere(scores.length, (row) => scores[row]! > 0 && scores[row]! >= min);
    const named = leadingTerms(terms);
    const namesIn = (row: number): number => named.filter((word) => texts[row]!.includes(word)).length;
    const typical = [...rows].filter(namesIn).sort((a, b) => namesIn(b) - namesIn(a) || scores[b]! - scores[a]!);
    // A topic of one word is listed among the phrases.
    if (named.length < 2 || typical.length < NAMED_SHARE * rows.length || !(min > 0)) return [];
    const feature = topicFeature(field, terms);
    const example = exampleAmong(typical.map((row) => field.read(cases[row]!)!));
    return { feature, condition: { feature: feature.id, terms, min, example }, rows };
  });
  return withoutNearCopies(cuts, ({ rows }) => rows);
}

/**
 * No result could tell apart cuts with the same rows, so a measure gives way to a cut that the catalogue lists before it,
 * and a count also to a template.
 */
function withoutRestatedMeasures(cuts: readonly Cut[]): Cut[] {
  const bySize = new Map<number, Cut[]>();
  for (const cut of cuts)
    (bySize.get(cut.rows.length) ?? bySize.set(cut.rows.length, []).get(cut.rows.length)!).push(cut);
  return cuts.filter((cut) => {
    if (cut.feature.tier !== "measure") return true;
    const alike = bySize.get(cut.rows.length)!.filter(({ rows }) => areSame(rows, cut.rows));
    return alike[0] === cut && !(cut.measure && alike.some(({ feature }) => feature.tier === "template"));
  });
}

/** Every single condition worth looking at. It knows nothing of results. */
export function slicesOf(cases: readonly Draft[], { features, topicsIn }: Catalogue, random: Random): Slice[] {
  const cuts = [
    ...features.flatMap((feature) => (feature.type === "number" ? thresholdCuts : valueCuts)(feature, cases)),
    ...topicsIn.flatMap((field) => topicCuts(field, cases, random)),
  ];
  const most = cases.length - Math.max(FEWEST_ROWS, FEWEST_LEFT_OUT * cases.length);
  return withShares(
    withoutRestatedMeasures(cuts.filter(({ rows }) => rows.length >= FEWEST_ROWS && rows.length <= most)),
    cases.length,
  );
}

/** For each case, the places of the slices that hold it. */
export function slicesByRow(slices: readonly Slice[], rowCount: number): Int32Array[] {
  const filled = new Int32Array(rowCount);
  for (const { rows } of slices) for (const row of rows) filled[row]!++;
  const byRow = Array.from(filled, (count) => new Int32Array(count));
  filled.fill(0);
  for (const [place, { rows }] of slices.entries()) for (const row of rows) byRow[row]![filled[row]!++] = place;
  return byRow;
}

/** Slices that were listed for `cases`, over these `rows` instead. */
export function slicesOver(
  rows: readonly Case[],
  { cases, slices }: { cases: readonly Case[]; slices: readonly Slice[] },
): Slice[] {
  const places = new Map(rows.map(({ id }, place) => [id, place]));
  const placeOf = Int32Array.from(cases, ({ id }) => places.get(id) ?? -1);
  if (cases.length === rows.length && placeOf.every((place, row) => place === row)) return [...slices];
  const measures = new Map<Slice["measure"], Slice["measure"]>();
  for (const measure of new Set(slices.flatMap((slice) => (slice.measure ? [slice.measure] : [])))) {
    const own = new Float64Array(rows.length).fill(Number.NaN);
    for (let row = 0; row < placeOf.length; row++) if (placeOf[row]! >= 0) own[placeOf[row]!] = measure[row]!;
    measures.set(measure, own);
  }
  const kept = new Int32Array(rows.length);
  return slices.flatMap((slice) => {
    let count = 0;
    for (const row of slice.rows) if (placeOf[row]! >= 0) kept[count++] = placeOf[row]!;
    return count > 0 ? { ...slice, rows: kept.slice(0, count).sort(), measure: measures.get(slice.measure) } : [];
  });
}
