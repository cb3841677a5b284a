import type { Draft } from "../../core/case.ts";
import type { BehaviourKind, Conduct } from "../../core/conduct.ts";
import type { Condition } from "../../core/rule.ts";
import { rowsWhere } from "../../numeric/rows.ts";
import { amountOf, type Cut, type Feature, STAGES } from "../feature.ts";
import { behaviourProperty, judgedTitle, labelledFeature } from "../labelled.ts";
import { phraseFeatures } from "../phrases.ts";
import { ANY, ANY_ACTION, behaviourIn, instancesOf, LAST_REPLY_SUFFIX, subjectOf } from "./instances.ts";
import { listedSubjects } from "./listing.ts";
import { behaviourWording } from "./wording.ts";

const OF_ACTIONS: Partial<Record<BehaviourKind, string>> = {
  "wrong-argument": "takes an action with other arguments than expected",
  "missing-call": "leaves out an expected action",
  "unexpected-call": "takes an action that was not expected",
};

function wordingOf(kind: BehaviourKind, { oneOf: [value = ANY] = [] }: Condition): string {
  return value === ANY_ACTION ? OF_ACTIONS[kind]! : behaviourWording({ kind, ...subjectOf(String(value)) });
}

/** Its values are too many to list for one episode, so `read` looks only for those `sought`. */
function kindFeature(id: string, sought: readonly string[] = []): Feature {
  const { kind, isFirst } = behaviourIn(id)!;
  const feature: Feature = {
    id,
    name: "what the agent did",
    tier: "behaviour",
    stage: isFirst ? STAGES.firstTurn : STAGES.behaviour,
    type: "set",
    read: ({ conduct }) => conduct && sought.filter((value) => instancesOf(conduct, id, value).length > 0),
    wording: (condition) => `${wordingOf(kind, condition)}${isFirst ? " in its first turn" : ""}`,
    cuts: (cases): Cut[] =>
      [...listedSubjects(id, cases)].map(([value, rows]) => ({
        feature,
        condition: { feature: id, oneOf: [value] },
        rows: Int32Array.from(rows),
      })),
  };
  return feature;
}

const TURNS: Feature = {
  id: "agent-turns",
  name: "the number of the agent's turns",
  tier: "behaviour",
  stage: STAGES.length,
  type: "number",
  read: ({ conduct }) => conduct?.turns.length,
  wording: (condition) => `takes ${amountOf(condition, "turn")}`,
};

const TURN_LIMIT = "turn-limit";

function limitFeature(limit?: number): Feature {
  const feature: Feature = {
    ...TURNS,
    id: TURN_LIMIT,
    stage: STAGES.limit,
    type: "category",
    wording: ({ min }) => `runs on to ${min} or more turns, which gives the verdict away`,
    cuts(cases) {
      const rows = rowsWhere(cases.length, (row) => (cases[row]!.conduct?.turns.length ?? 0) >= limit!);
      return [{ feature, condition: { feature: feature.id, min: limit }, rows }];
    },
  };
  return feature;
}

function lastReplyFeature(sought?: Condition["oneOf"]): Feature {
  const field = {
    suffix: LAST_REPLY_SUFFIX,
    noun: "",
    one: "the last reply",
    read: ({ conduct }: Draft) => conduct?.lastReply?.text,
  };
  const phrase = phraseFeatures(field, sought).find(({ tier }) => tier === "word")!;
  const said = phrase.wording;
  return Object.assign(phrase, {
    stage: STAGES.lastReply,
    wording: (condition: Condition) => `says ${said(condition).replace(/^ with /, "")} in its last reply`,
  });
}

/** The behaviour that a stored condition speaks of, if it speaks of one. */
export function behaviourFeature({ feature: id, oneOf }: Condition): Feature | undefined {
  if (behaviourIn(id)) return kindFeature(id, oneOf?.map(String));
  const title = judgedTitle(id);
  if (title) return labelledFeature(behaviourProperty(title));
  if (id.endsWith(LAST_REPLY_SUFFIX)) return lastReplyFeature(oneOf);
  if (id === TURN_LIMIT) return limitFeature();
  return id === TURNS.id ? TURNS : undefined;
}

/** All that can be read off these episodes. With a `limit`, their lengths give the verdict away, and the first turn is read apart. */
export function behaviourFeatures(conducts: readonly Conduct[], limit?: number): Feature[] {
  if (conducts.length === 0) return [];
  const seen = new Set<BehaviourKind>();
  for (const { behaviours } of conducts) for (const { kind } of behaviours) seen.add(kind);
  const early = (["calls", "error", "empty", "makes-up", "broken-call"] as const).filter((kind) => seen.has(kind));
  return [
    ...[...seen, "never-calls", "out-of-order"].sort().map((kind) => kindFeature(`did:${kind}`)),
    ...(limit === undefined ? [] : [limitFeature(limit), ...early.map((kind) => kindFeature(`first:${kind}`))]),
    lastReplyFeature(),
    TURNS,
  ];
}
