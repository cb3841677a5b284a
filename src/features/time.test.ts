import { expect, test } from "vitest";
import { randomStream } from "../numeric/random.ts";
import { readColumn } from "./columns.ts";
import { matcherOf, ruleWording } from "./rule.ts";
import { slicesOf } from "./slices.ts";
import { timeOf } from "./time.ts";

const rowsOf = (cells) => cells.map((at) => ({ kind: "exact", question: "Why?", reference: [], metadata: { at } }));

test.each([
  ["2026-03-14", "00:00"],
  ["2026/3/14", "00:00"],
  ["2026年3月14日", "00:00"],
  ["2026-03-14T09:30:00", "09:30"],
  ["2026-03-14T09:30:00.000000Z", "09:30"],
  ["2026-03-14 11:30:00+02:00", "09:30"],
  ["2026-03-14 09:30:00 +0000 UTC", "09:30"],
  ["Sat, 14 Mar 2026 09:30:00 GMT", "09:30"],
  ["Sat Mar 14 2026 04:30:00 GMT-0500 (Eastern Standard Time)", "09:30"],
  ["March 14th, 2026 at 12:05 AM", "00:05"],
  ["14-Mar-26", "00:00"],
  ["14.03.2026, 21:30", "21:30"],
  ["14/3/26 9:30\u202fPM", "21:30"],
  [1773480600, "09:30"],
  ["1773480600000", "09:30"],
])("%s is 14 March 2026 at %s", (cell, clock) => {
  expect(timeOf(cell, true)).toBe(Date.parse(`2026-03-14T${clock}Z`));
});

test.each(["", "7", 2026, "1.2.10", "2026-02-30", "14 Things 2026", 4155550123, true])("%s is no time", (cell) => {
  expect(timeOf(cell, true)).toBeUndefined();
});

test("a column whose days cannot be told from its months is not used", () => {
  expect(readColumn("at", rowsOf(["03/04/2026", "05/04/2026"]))).toEqual({ features: [] });
});

test("one late row settles the order of day and month, and the rule keeps it for other files", () => {
  const rows = rowsOf([...Array(2500).fill("01/03/2026"), ...Array(100).fill("02/04/2026"), "13/04/2026"]);
  const { features } = readColumn("at", rows);
  expect(features).toMatchObject([{ id: "time:at", type: "number", isTime: true }]);
  const rules = slicesOf(rows, { features, topicsIn: [] }, randomStream(1)).map(({ condition }) => [condition]);
  expect(rules.map(ruleWording)).toEqual(["at from 2 April 2026 on", "at before 2 March 2026"]);
  const others = rowsOf(["01/05/2026", "05/01/2026", "2026-05-01", "soon"]);
  expect(others.map(matcherOf(JSON.parse(JSON.stringify(rules[0]))))).toEqual([true, false, true, false]);
});
