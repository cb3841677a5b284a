import type { Draft } from "../core/case.ts";
import { isRecord } from "../input/json-values.ts";
import { rememberingLast } from "../input/remember.ts";
import { columnFeature, columnNames, readColumn, sizeFeature } from "./columns.ts";
import { amountOf, type Feature, listed, quoted } from "./feature.ts";
import { CONVERSATION } from "./text.ts";

const PREFIX = "expected-";
const SQL_CONSTRUCT =
  /\b(?:(?:not )?(?:in|like|exists|between)|is (?:not )?null|(?:left |cross )?join|(?:group|order|partition) by|having|distinct|limit|union|except|intersect|case|with|or)\b|\b(?!(?:in|and|or|where|from|as|on|exists)\b)\w+(?= ?\()/g;

/** A word or number, or one character of a script that has no spaces. */
const TERM = /\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{M}\p{N}])+/gu;

const parsed = rememberingLast((json): unknown => JSON.parse(json));
const firstRight = (value: unknown): unknown => (isRecord(value) && Array.isArray(value.$any) ? value.$any[0] : value);

/** The fields of a JSON reference, or the arguments of the expected calls, dressed as a row's columns. */
function asColumns(testCase: Draft): Draft {
  const { kind, reference, calls = [] } = testCase;
  const objects = kind === "json" && reference[0] ? [parsed(reference[0])] : calls.map((call) => call.arguments);
  const fields = objects.flatMap((each) => (isRecord(each) ? Object.entries(each) : [])).reverse();
  return { ...testCase, metadata: Object.fromEntries(fields.map(([name, value]) => [name, firstRight(value)])) };
}

/** Whether a value of the right answer stands in an earlier turn, and not in the question. */
function needsEarlierTurns(testCase: Draft): boolean {
  const earlier = CONVERSATION.read(testCase);
  if (earlier === undefined) return false;
  const values = [
    ...Object.values(asColumns(testCase).metadata!),
    ...(testCase.kind === "choice" ? [] : testCase.reference),
  ];
  const spaced = (text: string): string => ` ${text.toLowerCase().match(TERM)?.join(" ") ?? ""} `;
  const [before, asked] = [spaced(earlier), spaced(testCase.question)];
  return values
    .flat()
    .flatMap((value) => (typeof value === "string" || typeof value === "number" ? spaced(String(value)) : []))
    .some((value) => before.includes(value) && !asked.includes(value));
}

function ofExpected({ id, name, read, wording, ...feature }: Feature): Feature {
  return {
    ...feature,
    id: PREFIX + id,
    name: id.startsWith("size:") ? name.replace(" in ", " in the expected ") : `the expected ${name}`,
    read: (testCase) => read(asColumns(testCase)),
    wording: (condition) =>
      id.startsWith("size:")
        ? wording(condition).replace(" in ", " in the expected ")
        : `expected ${wording(condition)}`,
  };
}

const FIELDS: Feature = {
  id: "fields",
  name: "a field that the right answer sets",
  tier: "measure",
  type: "set",
  read: (testCase) =>
    Object.entries(asColumns(testCase).metadata!).flatMap(([name, value]) => (value === null ? [] : name)),
  wording: ({ oneOf }) => `questions whose right answer sets ${listed(quoted(oneOf))}`,
};

export function expectedFeature(id: string): Feature | undefined {
  if (id === FIELDS.id) return FIELDS;
  const [, kind, name] = /^expected-(column|size):(.*)$/s.exec(id) ?? [];
  return kind ? ofExpected((kind === "size" ? sizeFeature : columnFeature)(name!)) : undefined;
}

/** An episode's expected arguments are left to its behaviours, which say what went wrong with them and would be hidden. */
export function expectedFeatures(cases: readonly Draft[]): Feature[] {
  const rows = cases.filter(({ kind, conduct }) => kind === "json" || (kind === "tools" && !conduct)).map(asColumns);
  const values = columnNames(rows)
    .flatMap((name) => readColumn(name, rows).features)
    // A date in a right answer is what was asked about, and not when.
    .filter(({ isTime }) => !isTime)
    .map(ofExpected);
  return rows.length > 0 ? [FIELDS, ...values] : [];
}

/** What a case's tools, calls, criteria or query are like. */
export const TASK_FEATURES: Feature[] = [
  {
    id: "calls",
    name: "the number of tool calls needed",
    tier: "column",
    type: "number",
    read: ({ calls }) => calls?.length,
    wording: (condition) => `questions that need ${amountOf(condition, "tool call")}`,
  },
  {
    id: "called",
    name: "the tool needed",
    tier: "column",
    type: "set",
    read: ({ calls }) => calls?.map(({ name }) => name),
    wording: ({ oneOf }) => `questions that need ${listed(quoted(oneOf))}`,
  },
  {
    id: "carried-over",
    name: "what the right answer takes from earlier turns",
    tier: "measure",
    type: "set",
    read: (testCase) => (needsEarlierTurns(testCase) ? ["value"] : []),
    wording: () => "questions whose right answer takes a value from an earlier turn",
  },
  {
    id: "tools",
    name: "the number of tools on offer",
    tier: "measure",
    type: "number",
    read: ({ tools }) => tools?.length,
    wording: (condition) => `questions with ${amountOf(condition, "tool")} on offer`,
  },
  {
    id: "criterion",
    name: "the criterion",
    tier: "column",
    type: "set",
    read: ({ rubric }) => rubric,
    wording: ({ oneOf }) => `questions with the criterion ${listed(quoted(oneOf))}`,
  },
  {
    id: "sql",
    name: "what the right query uses",
    tier: "column",
    type: "set",
    read: ({ kind, reference: [query] }) =>
      kind === "sql"
        ? (query
            ?.toLowerCase()
            .replace(/'[^']*'/g, "")
            .replace(/\s+/g, " ")
            .match(SQL_CONSTRUCT) ?? [])
        : undefined,
    wording: ({ oneOf = [] }) =>
      `questions whose right query uses ${listed(oneOf.map((each) => String(each).toUpperCase()))}`,
  },
];
