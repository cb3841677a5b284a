import type { Draft } from "../../core/case.ts";
import type { BehaviourKind, Conduct } from "../../core/conduct.ts";
import { NEARLY_ALL } from "../repeats.ts";
import {
  ANY,
  ANY_ACTION,
  behaviourIn,
  inFirstTurn,
  instancesOf,
  isAction,
  subjectOf,
  subjectText,
} from "./instances.ts";

/** Leaving something out is a behaviour only where doing it is usual. */
const USUAL = 0.5;
const FEWEST_EPISODES = 5;
/** "Calls a tool" says nothing, and references seldom list every look-up. */
const NEVER_OF_ANY: readonly BehaviourKind[] = ["calls", "passes", "unexpected-call"];
const DEPARTURES: readonly BehaviourKind[] = ["wrong-argument", "missing-call", "unexpected-call"];

type RowsBy = Map<string, number[]>;

function rowsBy(cases: readonly Draft[], valuesOf: (conduct: Conduct) => Iterable<string>): RowsBy {
  const rows: RowsBy = new Map();
  for (const [row, { conduct }] of cases.entries())
    for (const value of conduct ? new Set(valuesOf(conduct)) : [])
      (rows.get(value) ?? rows.set(value, []).get(value)!).push(row);
  return rows;
}

const toolsCalled = ({ behaviours }: Conduct): string[] =>
  behaviours.flatMap(({ kind, tool }) => (kind === "calls" ? tool! : []));

/** The tools that are usually called, or the pairs that usually come in one order. */
function habits(kind: BehaviourKind, cases: readonly Draft[]): string[] {
  const callers = rowsBy(cases, toolsCalled);
  if (kind === "never-calls")
    return [...callers].flatMap(([tool, rows]) => (rows.length >= USUAL * cases.length ? tool : []));
  const pairs = rowsBy(cases, (conduct) => {
    const tools = toolsCalled(conduct).filter((tool) => callers.get(tool)!.length >= FEWEST_EPISODES);
    return tools.flatMap((tool, place) => tools.slice(0, place).map((detail) => subjectText({ tool, detail })));
  });
  return [...pairs].flatMap(([pair, rows]) =>
    rows.length >= USUAL * callers.get(subjectOf(pair).tool!)!.length ? pair : [],
  );
}

/** Each behaviour of this kind, from the vaguest name to the most exact. A name gives way to a more exact one for the same episodes. */
function occurring(feature: string, cases: readonly Draft[]): RowsBy {
  const { kind, isFirst } = behaviourIn(feature)!;
  const vaguer = new Map<string, string>();
  const rows = rowsBy(cases, (conduct) =>
    conduct.behaviours.flatMap((each) => {
      if (each.kind !== kind || (isFirst && !inFirstTurn(conduct, each))) return [];
      const actions = DEPARTURES.includes(kind) && isAction(each.tool!) ? [ANY_ACTION] : [];
      const names = [...new Set([ANY, ...actions, subjectText({ tool: each.tool }), subjectText(each)])];
      for (const [place, name] of names.slice(1).entries()) vaguer.set(name, names[place]!);
      return kind === "passes" ? names.slice(-1) : names.slice(Number(NEVER_OF_ANY.includes(kind)));
    }),
  );
  // A tool that never returns anything, such as a notepad, is working as it should. A rule on any tool would meet
  // its episodes too, so then only the other tools are listed, each by name.
  const callers = kind === "empty" ? rowsBy(cases, toolsCalled) : [];
  for (const [tool, { length }] of callers)
    if (rows.get(tool)?.length === length) for (const name of [tool, ANY]) rows.delete(name);
  const needless = [...vaguer].filter(
    ([exact, vague]) => (rows.get(exact)?.length ?? 0) >= NEARLY_ALL * (rows.get(vague)?.length ?? Infinity),
  );
  for (const [, vague] of needless) rows.delete(vague);
  return rows;
}

/** The values of a behaviour that are worth testing, and the episodes that show each. No outcome is read. */
export function listedSubjects(feature: string, cases: readonly Draft[]): RowsBy {
  const { kind } = behaviourIn(feature)!;
  const sought = kind === "never-calls" || kind === "out-of-order" ? habits(kind, cases) : undefined;
  return sought
    ? rowsBy(cases, (conduct) => sought.filter((value) => instancesOf(conduct, feature, value).length > 0))
    : occurring(feature, cases);
}
