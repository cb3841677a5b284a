import type { Case } from "../../../core/case.ts";
import { isDecided } from "../../../core/graded-case.ts";
import { isConfirmed, lastModeNumber } from "../../../core/mode.ts";
import { rewordingOf } from "../../../core/origin.ts";
import { withConduct } from "../../../features/behaviours/conduct.ts";
import { turnLimit } from "../../../features/behaviours/turn-limit.ts";
import type { LabelBook } from "../../../features/label-book.ts";
import { propertiesIn } from "../../../features/labelled.ts";
import { nearnessBy, type QuestionVectors } from "../../../features/nearness.ts";
import { needsEmbeddings } from "../../../features/rule.ts";
import type { Embed } from "../../../models/recorded-embedder.ts";
import { randomStream, shuffled } from "../../../numeric/random.ts";
import type { ActiveRun } from "../../../runs/active-run.ts";
import type { Survey } from "../../../sources/source.ts";
import { type ConfirmPlan, entriesOf } from "../../../study/round.ts";
import { levelOfRound } from "../../../study/verdicts.ts";
import type { TrialLog } from "../../../trials/trial-log.ts";
import { withShares } from "../../shared/modes/figures.ts";
import { findModes, type ModeTools } from "../../shared/modes/find-modes.ts";
import { labelSearched, suspectedProperties, withLabelSlices } from "../../shared/modes/labelled/label-search.ts";
import { groupedResults, listedRound, withBehaviours, withNearness } from "../../shared/modes/listed.ts";
import type { OpenSource } from "../open-source.ts";
import type { ProbeSettings } from "../settings.ts";
import { followsALead } from "../strategies/slice-coverage.ts";

/** The rows that are embedded to estimate the share of a cluster's ball. */
const ROWS_FOR_A_SHARE = 300;

export interface Probing {
  run: ActiveRun;
  log: TrialLog;
  settings: ProbeSettings;
  source: OpenSource;
  rows: readonly Case[];
  embed: Embed;
  vectors: QuestionVectors;
  book: LabelBook;
}

/** The rules of a dataset are listed before any result is known, so every row that was asked can test them. */
export function isListed({ source, settings }: Probing): boolean {
  return source.kind === "rows" && settings.shareSetAside === 0;
}

/** A mode that was confirmed stays so. The cases of earlier rounds join the search's, and new ones test what they suggest. */
export async function newRound(
  probing: Probing,
  earlier: ConfirmPlan | undefined,
  basis: number,
  models?: ModeTools["models"],
): Promise<ConfirmPlan> {
  const { run, log, settings, source, rows, embed, vectors, book } = probing;
  const decided = [...log.trials.values()].filter((trial) => trial.phase !== "shrink" && isDecided(trial));
  const before = earlier?.modes ?? [];
  const named = [...before.map(({ id }) => id), ...entriesOf(earlier?.rounds ?? []).flatMap(({ inside }) => inside)];
  const isPaper = settings.strategy === "paper";
  const kept = propertiesIn(before.filter(isConfirmed).flatMap(({ rule }) => rule));
  const { about, seed } = settings;
  const { properties = [] } =
    models && !isPaper ? await labelSearched(decided, { run, ...models, book, vectors, about, seed }, kept) : {};
  const graded = decided.map((trial) => ({
    ...trial,
    case: book.on(isListed(probing) ? withConduct(trial) : trial.case),
  }));
  // A round that tested nothing has used up none of the error rate, unless the search for its rules was their test.
  const rounds = (earlier?.rounds ?? []).filter(({ tests }) => tests.length > 0 || isListed(probing));
  const own = graded.filter((each) => !rewordingOf(each.case));
  const grouped = isListed(probing) ? groupedResults(own, settings.group, rows) : undefined;
  const limit = turnLimit(own);
  // Tasks keep their rules under the paper's strategy, since a rule can be drawn from and a cluster cannot.
  let survey: Survey =
    isPaper && source.kind !== "tasks"
      ? { cases: [], slices: [], groupOf: source.groupOf }
      : withLabelSlices(source.survey(graded), book, properties);
  if (properties.length > 0) survey = { ...survey, regions: () => suspectedProperties(graded, properties) };
  if (grouped) {
    const slices = survey.slices.filter(
      ({ feature }) => !grouped.columns.some((name) => feature.id === `column:${name}`),
    );
    survey = { ...survey, slices, groupOf: grouped.groupOf, level: levelOfRound(rounds.length) };
    const asked = own.map((each) => each.case);
    survey = withBehaviours(survey, asked, limit, seed);
    if (settings.embedder !== "lexical") survey = await withNearness(survey, asked, vectors, seed);
  }
  const found = await findModes(graded, {
    ...{ run, vectors, models, survey, embed, minClusterSize: settings.minClusterSize },
    usesClusters: source.kind === "written" || (source.kind === "rows" && isPaper),
    earlier: { confirmed: before.filter(isConfirmed), numbered: lastModeNumber(named) },
  });
  const nearness = nearnessBy(vectors.of, (id) => log.trials.get(id)!.case);
  const { modes, round } = grouped
    ? listedRound(found.modes, found.hints, own, survey, nearness)
    : { modes: found.modes, round: { tests: [], waves: [], isOver: false } };
  // Once most rows are asked, it is the blind draws that mislead, since they got only what the search had left.
  if (own.length <= rows.length / 2)
    for (const entry of entriesOf([round])) if (followsALead(log.trials.get(entry.id)!)) entry.isAimed = true;
  const hasClusters = source.kind === "rows" && found.modes.some(({ rule }) => needsEmbeddings(rule));
  const embedded = hasClusters ? shuffled(randomStream(settings.seed, "share"), rows).slice(0, ROWS_FOR_A_SHARE) : [];
  await vectors.learn(embedded);
  return {
    type: "confirm-plan",
    ...found,
    observations: grouped?.observations,
    turnLimit: limit,
    modes: withShares(modes, source.matcher, { all: rows, embedded }),
    ...(source.kind === "rows" && source.searched.every((row) => !log.isNew(row)) && { rowsRanOut: true }),
    basis,
    budget: settings.confirmBudget,
    rounds: [...rounds, round],
  };
}
