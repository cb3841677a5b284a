import { nextRows, WAVES } from "../../src/commands/probe/confirm/more-rows.ts";
import { followsALead, SliceCoverage } from "../../src/commands/probe/strategies/slice-coverage.ts";
import { candidatesOf } from "../../src/commands/shared/modes/candidates.ts";
import { groupedResults, listedRound } from "../../src/commands/shared/modes/listed.ts";
import type { Case } from "../../src/core/case.ts";
import type { GradedCase } from "../../src/core/graded-case.ts";
import { isConfirmed, type Mode } from "../../src/core/mode.ts";
import { scoredAs } from "../../src/core/outcome.ts";
import { randomStream, shuffled } from "../../src/numeric/random.ts";
import type { Survey } from "../../src/sources/source.ts";
import { FALSE_DISCOVERY_RATE } from "../../src/study/decide.ts";
import { entriesOf, type Round } from "../../src/study/round.ts";
import type { Scoring } from "../../src/study/round-tests.ts";
import { asStudied, studiedScore } from "../../src/study/studied.ts";
import { levelOfRound, withVerdicts } from "../../src/study/verdicts.ts";
import type { Phase, Trial } from "../../src/trials/trial.ts";
import { TrialLog } from "../../src/trials/trial-log.ts";

const SEED_FAILURES = 5;
const NO_CASES = { failed: 0, of: 0 };

/** The steps that `analyze` and each round of `probe` take from results to verdicts, with no store and no descriptions. */
function confirmedIn(
  graded: GradedCase[],
  all: Survey,
  level: number,
  earlier: Mode[] = [],
  scoring?: Scoring,
): Mode[] {
  const { groupOf, columns } = groupedResults(graded, undefined, all.cases);
  const slices = all.slices.filter(({ feature }) => !columns.some((name) => feature.id === `column:${name}`));
  const survey = { ...all, slices, groupOf, level };
  const settled = earlier.map(({ rule, within }) => ({ rule, within, where: "" }));
  const found = candidatesOf({ graded, mistakes: new Map(), survey, settled }).slice(earlier.length);
  if (found.length === 0) return earlier;
  const idAt = (place: number): string => `${graded.length}-${place}`;
  const modes = found.map(({ rule, within }, place): Mode => {
    const text = { id: idAt(place), title: "", description: "", where: "", cases: [], nearbyPass: null };
    return { ...text, rule, within, status: "untested", fresh: NO_CASES, controls: NO_CASES };
  });
  const hints = Object.fromEntries(found.map((each, place) => [idAt(place), each]));
  const listed = listedRound([...earlier, ...modes], hints, graded, survey, () => () => undefined);
  for (const [at, entry] of entriesOf([listed.round]).entries())
    entry.isAimed = graded.length <= all.cases.length / 2 && followsALead(graded[at] as Trial);
  const rounds: Round[] = [{ ...listed.round, level }];
  const outcomes = new Map(graded.map((each) => [each.case.id, each.outcome]));
  return withVerdicts(listed.modes, rounds, (id) => outcomes.get(id), scoring).filter(isConfirmed);
}

export function analyzed(survey: Survey, graded: GradedCase[]): Mode[] {
  return confirmedIn(graded, survey, FALSE_DISCOVERY_RATE);
}

export function analyzedScores(survey: Survey, scores: number[]): Mode[] {
  const studied = studiedScore({ name: "score", lowerIsBetter: false }, scores);
  const graded = survey.cases.map((row, place) =>
    asStudied({ case: row, response: "", ...scoredAs(scores[place]!) }, studied),
  );
  const byId = new Map(graded.map((each) => [each.case.id, each.score!]));
  return confirmedIn(graded, survey, FALSE_DISCOVERY_RATE, [], { studied, scoreOf: (id) => byId.get(id)! });
}

/** `probe` with the first of the budgets, and then `resume --budget` with each of the others. */
export function probed(survey: Survey, graded: GradedCase[], budgets: readonly number[], seed: number): Mode[] {
  const results = new Map(graded.map((each) => [each.case.id, each]));
  const log = new TrialLog({}, []);
  function ask(id: string, phase: Phase, drawn?: Partial<Pick<Trial, "move" | "arm">>): Trial {
    const trial: Trial = {
      ...results.get(id)!,
      phase,
      number: log.trials.size,
      move: "sample",
      parent: null,
      depth: 0,
      ...drawn,
    };
    log.addCase(trial.case);
    log.addTrial(trial);
    return trial;
  }

  const order: Case[] = shuffled(randomStream(seed, "seeds"), survey.cases);
  for (const { id } of order.slice(0, budgets[0])) if (log.failures < SEED_FAILURES) ask(id, "seed");
  const strategy = new SliceCoverage(survey, order, [...log.trials.values()]);
  const random = randomStream(seed, "search");
  let [searched, modes] = [0, [] as Mode[]];
  for (const [round, budget] of budgets.entries()) {
    while (searched < budget) {
      const plan = strategy.next(random)!;
      strategy.started(plan);
      const isNew = !log.trials.has(plan.row!);
      strategy.ended(plan, isNew ? ask(plan.row!, "search", { move: plan.move }) : undefined);
      if (isNew) searched++;
    }
    for (let wave = 0; wave < WAVES; wave++)
      for (const drawn of nextRows(log, survey, budget, wave, seed)) ask(drawn.case.id, "confirm", { arm: drawn.arm });
    modes = confirmedIn([...log.trials.values()], survey, levelOfRound(round), modes);
  }
  return modes;
}
