import type { Case } from "../../cases/case.ts";
import { taskOf } from "../../cases/origin.ts";
import { nearnessBy } from "../../features/nearness.ts";
import { matcherOf } from "../../features/rule.ts";
import { rateOf } from "../../grading/graded-case.ts";
import { InputError } from "../../input/input-error.ts";
import type { Deployment } from "../../models/deployment.ts";
import type { Mode } from "../../modes/mode.ts";
import { DEFAULT_THRESHOLD, modeThreshold } from "../../numeric/gate-verdict.ts";
import { wilsonInterval } from "../../numeric/statistics.ts";
import { isSupplied } from "../../runs/supplied.ts";
import { modeVerdict, noCounts } from "../outcome-counts.ts";
import { shellWord } from "../terminal/text.ts";
import { modesOf } from "../trials.ts";
import { caseKeyIn } from "./case-key.ts";
import { type CaseRun, haveOneSubject, type Result, type Space, storedVector } from "./case-run.ts";
import type { Change, ModeChanges, ModeEvidence } from "./comparison.ts";
import { likeness, type RunMode, runModes } from "./matching.ts";

const STATES = { persists: "present", fixed: "absent", unclear: "unclear" } as const;
const CHANGES: Record<ModeEvidence["state"], Record<ModeEvidence["state"], Change>> = {
  present: { present: "persists", absent: "fixed", unclear: "unclear" },
  absent: { present: "new", absent: "absent", unclear: "unclear" },
  unclear: { present: "newly-found", absent: "unclear", unclear: "unclear" },
};

/** The runs on one model, with the one that stands for it first. */
type Column = CaseRun[];

/** By content, since a run's folder may have moved since the gate named it. */
function isAsked({ settings }: CaseRun, mode: Mode): boolean {
  const name = ({ id, title, rule }: Mode): string => JSON.stringify([id, title, rule]);
  return settings.modes?.some((each) => name(each) === name(mode)) ?? false;
}

function columnsOf(runs: readonly CaseRun[]): Column[] {
  const probes = runs.filter(({ kind }) => kind === "probe");
  const columns = probes.map((probe) => [probe]);
  const isSourceOf = (gate: CaseRun, { store, settings }: CaseRun): boolean =>
    settings.target === gate.settings.source?.target && modesOf(store).modes.some((mode) => isAsked(gate, mode));
  for (const run of runs.filter(({ kind }) => kind !== "probe")) {
    if (run.kind === "gate" && !probes.some((probe) => isSourceOf(run, probe))) {
      throw new InputError(
        `${run.store.folder}: this gate asked the modes of ${run.settings.source?.run}. Name that run too.`,
      );
    }
    // A system can change behind one name. So a run joins the latest column of its subject, and a gate that
    // asks the first probe's subject again stands for a later version of it.
    const home = columns.findLast(([head]) => haveOneSubject(head!, run));
    const isRetest = home === columns[0] && run.settings.source?.target === run.settings.target;
    if (home && !isRetest) home.push(run);
    else columns.push([run]);
  }
  return columns;
}

function measured(from: ModeEvidence["from"], results: readonly Result[], threshold: number): ModeEvidence {
  const counts = noCounts();
  // A case whose reference was in doubt says nothing of the model.
  for (const { outcome, reason } of results) if (reason !== "disputed-reference") counts[outcome]++;
  const rate = rateOf(results);
  const interval = rate.of > 0 ? wilsonInterval(rate.failed, rate.of) : null;
  return { state: STATES[modeVerdict(threshold, counts)], from, rate, interval };
}

function confirmed(from: ModeEvidence["from"], { fresh }: Mode): ModeEvidence {
  return { state: "present", from, rate: fresh, interval: wilsonInterval(fresh.failed, fresh.of) };
}

/** Controls are left out too: they were drawn to avoid their own run's weak spots. */
function unselected({ kind, settings, results }: CaseRun): Result[] {
  if (kind === "gate") return [];
  const isBlind = ["random", "static"].includes(settings.strategy);
  return results.filter(({ phase }) => phase === "seed" || phase === "check" || (phase === "search" && isBlind));
}

/** A dataset's mode speaks only of that dataset's rows, and a model-written one has no rule that a case could meet. */
function membership({ run, mode: { rule } }: RunMode): (testCase: Case) => boolean {
  if (run.settings.generator) return () => false;
  if (run.store.inputCount() === 0) {
    const isInside = matcherOf(rule);
    return (testCase) => taskOf(testCase) !== undefined && isInside(testCase);
  }
  const caseKey = caseKeyIn([run]);
  const rows = new Set(run.store.inputs<Case>().map(caseKey));
  const caseOf = (id: string): Case => run.results.find((each) => each.case.id === id)!.case;
  const isInside = matcherOf(
    rule,
    nearnessBy((row) => storedVector(run, row), caseOf),
  );
  return (row) => rows.has(caseKey(row)) && isInside(row);
}

function settingFlags({ reasoning, body, headers, keyEnv }: Deployment = {}): (string | undefined)[] {
  return [
    reasoning === undefined ? undefined : `--reasoning ${reasoning}`,
    body && `--body ${shellWord(JSON.stringify(body))}`,
    ...Object.entries(headers ?? {}).map(([name, value]) => `--headers ${shellWord(`${name}: ${value ?? "VALUE"}`)}`),
    keyEnv && `--key-env ${keyEnv}`,
  ];
}

/** A gate takes its settings from the run whose modes it asks, so those that differ must be given. */
function gateCommand({ store, settings: from }: CaseRun, later: CaseRun): string {
  const to = later.settings;
  const target = isSupplied(to.target) ? "MODEL" : shellWord(to.target);
  const flags = [
    to.system !== from.system && to.system !== undefined && "--system FILE",
    to.template !== from.template && to.template !== undefined && "--prompt FILE",
    to.temperature !== from.temperature && `--temperature ${to.temperature}`,
    to.maxTokens !== from.maxTokens && to.maxTokens !== undefined && `--max-tokens ${to.maxTokens}`,
    ...settingFlags(to.deployments?.target),
  ];
  return ["weakspot check", shellWord(store.folder), "--target", target, ...flags.filter(Boolean)].join(" ");
}

function evidenceIn(column: Column, origin: RunMode, match: RunMode | undefined): ModeEvidence {
  if (column[0] === origin.run) return confirmed("confirmation", origin.mode);
  const gate = column.findLast((run) => isAsked(run, origin.mode));
  const asked = gate?.results.filter(({ mode }) => mode === origin.mode.id) ?? [];
  const isInside = membership(origin);
  const inside = column.flatMap(unselected).filter((each) => isInside(each.case));
  const caseKey = caseKeyIn(column);
  const distinct = [...new Map(inside.map((each) => [caseKey(each.case), each])).values()];
  const best = [
    ...(gate ? [measured("gate", asked, modeThreshold(origin.mode, gate.settings.threshold))] : []),
    ...(match ? [{ ...confirmed("matching mode", match.mode), matched: match.mode.title }] : []),
    measured("unselected cases", distinct, DEFAULT_THRESHOLD),
  ];
  const command = gateCommand(origin.run, column[0]!);
  const settle = asked.length > 0 ? `${command} --cases-per-mode ${4 * asked.length}` : command;
  return best.find(({ state }) => state !== "unclear") ?? { ...best[0]!, settle };
}

/** Also gives each row's modes, for the map. */
export async function modeChanges(
  runs: readonly CaseRun[],
  space: Space,
): Promise<{ changes: ModeChanges; groups: RunMode[][] }> {
  const columns = columnsOf(runs);
  const modesBy = await Promise.all(columns.map(([head]) => (head!.kind === "probe" ? runModes(head!, space) : [])));
  const groups: RunMode[][] = [];
  const rows: ModeChanges["rows"] = [];
  for (const origin of modesBy.flat()) {
    const earlier = groups.find(([first]) => first!.run !== origin.run && likeness(first!, origin) > 0);
    if (earlier) {
      earlier.push(origin);
      continue;
    }
    const evidence = columns.map((column, index) => {
      const alike = modesBy[index]!.map((other) => ({ other, score: likeness(origin, other) }));
      return evidenceIn(
        column,
        origin,
        alike.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.other,
      );
    });
    // A gate would count for the later probe of the same subject, so it cannot settle the earlier one.
    for (const [index, [head]] of columns.entries()) {
      if (columns.slice(index + 1).some(([other]) => haveOneSubject(head!, other!))) delete evidence[index]!.settle;
    }
    for (const later of evidence.slice(1)) later.change = CHANGES[evidence[0]!.state][later.state];
    groups.push([origin]);
    rows.push({ id: origin.mode.id, title: origin.mode.title, run: origin.run.index, evidence });
  }
  return { changes: { columns: columns.map(([head]) => head!.index), rows, threshold: DEFAULT_THRESHOLD }, groups };
}
