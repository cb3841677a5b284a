import { expect, test } from "vitest";
import { integer, randomStream } from "../../../numeric/random.ts";
import { rowSource } from "../../../sources/rows/row-source.ts";
import { splitRows } from "../../../sources/rows/split.ts";
import { candidatesOf } from "../../shared/modes/candidates.ts";
import { SliceCoverage } from "./slice-coverage.ts";

const BUDGET = 300;
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

/** A row's desk gives its chance of failure. Its shift does no harm. */
function desks(seed, chanceAt, group?) {
  const random = randomStream("desks", seed);
  const rows = Array.from({ length: 3000 }, (_, index) => ({
    id: `r${index}`,
    kind: "number",
    question: `Ticket ${10000 + index}?`,
    reference: ["1"],
    metadata: { desk: `d${integer(random, 0, 59)}`, shift: `s${integer(random, 0, 7)}`, chat: `c${index >> 2}` },
  }));
  const outcomeOf = ({ metadata }) => (random() < chanceAt(metadata.desk) ? "failed" : "passed");
  return {
    seed,
    source: rowSource({ rows, columns: ["desk", "shift"], ...splitRows(rows, { share: 0, seed, group }), seed }),
    trials: new Map(rows.map((row) => [row.id, { case: row, outcome: outcomeOf(row) }])),
  };
}

const oneWeakDesk = (seed) => desks(seed, (desk) => (desk === "d7" ? 0.8 : 0.15), "id");

function plansFor({ source, trials, seed }) {
  const strategy = new SliceCoverage(source.survey(), source.searched, []);
  return Array.from({ length: BUDGET }, (_, number) => {
    const plan = strategy.next(randomStream(seed, number));
    strategy.started(plan);
    strategy.ended(plan, trials.get(plan.row));
    return plan;
  });
}

function namesWeakDesk({ source, trials }, ids) {
  const graded = ids.map((id) => trials.get(id));
  const survey = { ...source.survey(), level: 0.05 };
  return candidatesOf({ graded, mistakes: new Map(), survey }).some(
    ({ rule, inside }) => rule[0].oneOf?.[0] === "d7" && inside.of >= 10,
  );
}

test("a rare value that is sharply weak gets enough rows to be named, which blind draws seldom give it", () => {
  const worlds = SEEDS.map(oneWeakDesk);
  const aimed = worlds.filter((world) =>
    namesWeakDesk(
      world,
      plansFor(world).map(({ row }) => row),
    ),
  );
  const blind = worlds.filter((world) =>
    namesWeakDesk(
      world,
      world.source.searched.slice(0, BUDGET).map(({ id }) => id),
    ),
  );
  expect(aimed.length).toBeGreaterThanOrEqual(7);
  expect(blind.length).toBeLessThanOrEqual(2);
});

test("a weak value that is settled gets no more rows of its own", () => {
  const world = oneWeakDesk(1);
  const aimedAtIt = plansFor(world).filter(
    ({ row, move }) => move !== "sample" && world.trials.get(row).case.metadata.desk === "d7",
  );
  expect(aimedAtIt.length).toBeLessThanOrEqual(25);
});

test("each group has a turn before any has a second", () => {
  const world = desks(1, () => 0.3, "chat");
  const chats = plansFor(world).map(({ row }) => world.trials.get(row).case.metadata.chat);
  expect(new Set(chats).size).toBe(BUDGET);
});

test("calls that await their replies are spread over the leads", () => {
  const { source, trials } = oneWeakDesk(1);
  const strategy = new SliceCoverage(source.survey(), source.searched, []);
  const asked = Array.from({ length: 40 }, (_, number) => {
    const plan = strategy.next(randomStream(number));
    strategy.started(plan);
    return trials.get(plan.row).case.metadata;
  });
  expect(new Set(asked.map(({ shift }) => shift)).size).toBe(8);
  expect(new Set(asked.map(({ desk }) => desk)).size).toBeGreaterThan(25);
});
