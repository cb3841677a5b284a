import { InputError } from "../input/input-error.ts";
import { answerKey, type ChoiceAnswer, choiceOfLetter, namesAChoice } from "./answer-key.ts";
import { answersIn, isUnanswerable } from "./answers.ts";
import { inShuffledOrder, Ungradable, unlessRefused } from "./benchmarks/benchmark.ts";
import { benchmarkReader } from "./benchmarks/recognise.ts";
import { type Case, hasKey } from "./case.ts";
import { choicesInColumns, choicesInField, listIn, withoutFillers, withoutLabels } from "./choices.ts";
import { type Columns, columnsOf, flagValue, isAnswerColumn, isContextColumn, plainName } from "./columns.ts";
import { type ColumnMap, NOTATIONS, type Notation } from "./columns-option.ts";
import { doubtsAbout } from "./doubts.ts";
import { callsIn, checkAlternatives, rubricIn, toolsIn } from "./expectations.ts";
import { falseReferences } from "./false-references.ts";
import { checkedKind, statedKind, testsIn } from "./fields.ts";
import { atPlace, NoCasesError, type Row } from "./formats/row.ts";
import { inferJson, inferKind, matchNamesExactly, objectIn } from "./kind.ts";
import { layoutOf } from "./layout.ts";
import { messagesIn, questionIn } from "./messages.ts";
import { isMmluExport } from "./mmlu.ts";
import { structured } from "./python-literal.ts";
import { lettersJoinedIn, saysSelectAll, selectAllColumn } from "./select-all.ts";
import { isBlank, isRecord, textOf, unpacked, valueAt } from "./values.ts";
import { isVerdictName } from "./verdicts.ts";

type Fields = Row["fields"];
type Warn = (message: string) => void;

export interface RowCase {
  place: string;
  /** The row's own id. */
  id?: string;
  /** Which of the file's rows it came from. */
  row?: number;
  content: Omit<Case, "id">;
}

/** A case whose `reference` is still as the row wrote it. */
interface Draft extends RowCase {
  notations: readonly Notation[];
  need?: ReferenceNeed;
  /** The kind is ours, and not the row's own. */
  isInferred?: boolean;
}

/** `readable` lets a row lack a reference. `optional` also lets it have one that we cannot read, which is left out. */
export type ReferenceNeed = "required" | "readable" | "optional";

export interface RowRules {
  /** By the row's index. */
  referenceNeed?(row: number): ReferenceNeed;
  isFalseReference?(path: string): boolean;
  /** The responses that were taken out of the rows. */
  replies?: unknown[];
}

const DECIMAL_COMMA = /^[-−]?[\d.]+,\d+$/;

/** The other fields of a run's export describe that run, not the case. */
function isExported(fields: Fields): boolean {
  return "phase" in fields && "outcome" in fields && Array.isArray(fields.reference);
}

function metadataOf(fields: Fields, columns: Columns, warn: Warn): Fields | undefined {
  const own = columns.metadata === undefined ? undefined : unpacked(fields[columns.metadata]);
  const taken = new Set(Object.values(columns).flat());
  if (columns.answer === "reference") taken.add("answerField");
  if (!isRecord(own) && !isBlank(own)) taken.delete(columns.metadata!);
  const others = isExported(fields) ? [] : Object.entries(fields).filter(([name]) => !taken.has(name));
  for (const [name, value] of others) {
    if (isContextColumn(name) && !isBlank(value)) {
      warn(
        `"${name}" is not part of the question. ` +
          `Add --columns ${flagValue("context", name)}, or put {{${name}}} in a --prompt template.`,
      );
    }
  }
  if (isRecord(own)) return { ...Object.fromEntries(others), ...own };
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

function notationsFor({ answer = "", options }: Columns, answers: string[], choices: string[]): readonly Notation[] {
  const name = plainName(answer);
  // In the native format a letter is a letter, whatever the choices say.
  if (name === "reference" && answers.every((entry) => choiceOfLetter(entry, choices) !== undefined)) return ["letter"];
  const candidates: readonly Notation[] = /(index|idx)$/.test(name) ? ["from-0", "from-1"] : NOTATIONS;
  // Columns from option_1 prove nothing: published sets pair them with labels that count from 0.
  return options[0]?.endsWith("0") ? candidates.filter((notation) => notation !== "from-1") : candidates;
}

function missing(part: "question" | "answer", column: string | undefined, fields: Fields): InputError {
  if (column !== undefined) return new InputError(`"${column}" is empty. Fill in the ${part}, or remove the row.`);
  const unused = Object.keys(fields).find(
    (name) => part === "answer" && isAnswerColumn(name, []) && isVerdictName(name),
  );
  if (unused !== undefined) {
    return new NoCasesError(
      `there is no answer: "${unused}" seems to hold verdicts on replies. Add a field named "answer", or use analyze. ` +
        `If it does hold the right answers, add --columns ${flagValue("answer", unused)}.`,
    );
  }
  const found = Object.keys(fields).map((name) => `"${name}"`);
  return new NoCasesError(
    `there is no ${part} among the fields (${found.slice(0, 20).join(", ")}). Add a field named "${part}", or --columns ${part}=NAME.`,
  );
}

/** A JSON reply's "answer" is read anyway, so only another name is kept. */
function answerFieldOf(fields: Fields, column = ""): string | undefined {
  if (column === "reference" && typeof fields.answerField === "string") return fields.answerField || undefined;
  const name = Object.hasOwn(fields, column) ? column : column.split(".").at(-1)!;
  return /^(answer|reference|\d*)$/.test(plainName(name)) ? undefined : name;
}

/** One cell may name several options: as a list, or by their letters joined. */
function picksIn(answers: string[], choices: string[]): { answers: string[]; isJoined: boolean } {
  const list = answers.length === 1 && !choices.includes(answers[0]!) && structured(answers[0]);
  const joined = lettersJoinedIn(answers, choices);
  return { answers: Array.isArray(list) ? list.map(String) : (joined ?? answers), isJoined: joined !== undefined };
}

function draftOf(
  { place, fields }: Row,
  columns: Columns,
  warn: Warn,
  need: ReferenceNeed = "required",
  { sql, select }: ColumnMap = {},
): Draft {
  const field = (column: string | undefined): unknown => (column === undefined ? undefined : valueAt(fields, column));
  const asked = field(columns.question ?? columns.messages);
  if (isBlank(asked)) throw missing("question", columns.question, fields);
  const { question: bare, earlier } = questionIn(asked);
  const context = columns.context.flatMap(field).filter((part) => !isBlank(part));
  const question = [...context.map((part) => textOf(part, "the context")), bare].join("\n\n");
  const ifReadable = <Part>(read: () => Part): Part | undefined => (need === "optional" ? unlessRefused(read) : read());
  const named = sql ? "sql" : plainName(String(field(columns.kind) ?? ""));
  const answers = ifReadable(() => answersIn(field(columns.answer), columns.answer ?? "", named === "json")) ?? [];
  const calls = named === "tools" || !named ? ifReadable(() => callsIn(field(columns.calls))) : undefined;
  const needsRubric = named === "rubric" || (!named && !calls && answers.length === 0);
  const rubric = needsRubric ? ifReadable(() => rubricIn(field(columns.rubric))) : undefined;
  const tools = toolsIn(field(columns.tools));
  const written = ifReadable(
    () => choicesInField(field(columns.choices), warn) ?? choicesInColumns(fields, columns.options),
  );
  const choices = written && columns.answer !== "reference" ? withoutLabels(withoutFillers(written, answers)) : written;
  const picks = choices && picksIn(answers, choices);
  const reference = calls || rubric ? [] : (picks?.answers ?? answers);
  const tests = ifReadable(() => testsIn(field(columns.tests)));
  const key = { reference, choices, tests, calls, rubric };
  const isKeyed = hasKey({ kind: "text", question, ...key });
  const stated =
    isKeyed || need === "required"
      ? ifReadable(() => checkedKind(sql ? "sql" : statedKind(field(columns.kind)), key))
      : "text";
  const kind = stated ?? (calls ? "tools" : tests ? "code" : rubric ? "rubric" : inferKind(reference, choices));
  if (need === "required" && reference.length === 0 && !["code", "tools", "rubric"].includes(kind)) {
    throw missing("answer", columns.answer ?? columns.calls ?? columns.rubric, fields);
  }
  if (!stated && kind === "exact" && reference.some((answer) => DECIMAL_COMMA.test(answer))) {
    warn("an answer with a comma between digits is compared as text. If it is a decimal, write 3.5 for 3,5.");
  }

  const wantsAll = select ? select === "all" : picks?.isJoined || saysSelectAll(fields, bare);
  if (kind === "choice" && wantsAll === undefined && reference.length > 1 && columns.answer !== "reference") {
    warn("several options are right, and any one of them passes. If all are needed, add --columns select=all.");
  }

  const messages = earlier ?? (columns.question === undefined ? undefined : messagesIn(field(columns.messages)));
  const answerField = reference.length > 0 ? answerFieldOf(fields, columns.answer) : undefined;
  // What the row holds but its kind does not use is kept like any other column.
  const used = { ...columns };
  if (reference.length < answers.length) used.answer = undefined;
  if (!calls && !isBlank(field(columns.calls))) used.calls = undefined;
  if (!rubric && !isBlank(field(columns.rubric))) used.rubric = undefined;
  if (kind === "choice") used.dropped = [used.dropped ?? [], selectAllColumn(fields) ?? []].flat();
  const metadata = metadataOf(fields, used, warn);
  const wrong = columns.wrong.map(field).flatMap((cell) => (Array.isArray(unpacked(cell)) ? listIn(cell) : [cell]));
  const distractors = wrong.filter((each) => !isBlank(each)).map((each) => textOf(each, "a wrong answer"));
  const mixed =
    distractors.length > 0 &&
    reference.length > 0 &&
    !choices &&
    inShuffledOrder(question, choicesInField([...reference, ...distractors], warn)!, reference);
  return {
    place,
    id: isBlank(field(columns.id)) ? undefined : textOf(field(columns.id), "the id"),
    need,
    isInferred: !stated,
    notations: choices ? notationsFor(columns, reference, choices) : [],
    content: {
      kind,
      question,
      ...(choices && { choices }),
      reference,
      ...mixed,
      ...(kind === "choice" && wantsAll && { selectAll: true }),
      ...(answerField && { answerField }),
      ...(tools && { tools }),
      ...(calls && { calls }),
      ...(rubric && { rubric }),
      ...(tests && { tests }),
      ...(messages && { messages }),
      ...(metadata && { metadata }),
    },
  };
}

function settleLetters(drafts: Draft[], onWarning: Warn = () => {}): void {
  const asAnswer = ({ place, notations, content }: Draft): ChoiceAnswer => ({
    place,
    notations,
    choices: content.choices!,
    answers: content.reference,
  });
  const leaveOut = (unread: Draft[], reason: string): void => {
    for (const { content } of unread) Object.assign(content, { kind: "text", reference: [] });
    onWarning(`${reason} The verdicts are used without such references.`);
  };
  const withChoices = (): Draft[] =>
    drafts.filter(({ content, notations }) => content.kind === "choice" && notations.length > 0);
  const strays = withChoices().filter((draft) => draft.need === "optional" && !namesAChoice(asAnswer(draft)));
  if (strays.length > 0) leaveOut(strays, `${strays[0]!.place}: the answer is none of the choices.`);

  const rest = withChoices();
  try {
    const key = answerKey(rest.map(asAnswer));
    for (const [index, { content }] of rest.entries()) content.reference = key[index]!;
  } catch (error) {
    if (!(error instanceof InputError) || rest.some(({ need }) => need !== "optional")) throw error;
    leaveOut(rest, error.message);
  }
}

/** Options under names that we do not know would leave the model to guess a letter. */
function seemsToLackChoices({ content: { kind, question, reference } }: Draft): boolean {
  return kind === "exact" && /^[A-J]$/.test(reference[0]!) && !/\bB\b/.test(question);
}

/** A row's cases: one, or as many as a benchmark's row holds. Skipped rows are counted by their reason. */
function draftsOf(rows: Row[], map: ColumnMap, onWarning: Warn, rules: RowRules): Draft[] {
  const { referenceNeed = () => "required" as const, isFalseReference = falseReferences(rows, map) } = rules;
  const warned = new Set<string>();
  let place = "";
  const warn: Warn = (message) => {
    if (!warned.has(message)) onWarning(`${place}: ${message}`);
    warned.add(message);
  };
  const readBenchmark = benchmarkReader(rows, { map, warn });
  const file = { rows, replies: rules.replies, isFalseReference, warn };
  const layouts = new Map<string, Columns>();
  const readRow = (row: Row, need: ReferenceNeed): Draft[] => {
    const posed = need === "optional" ? unlessRefused(() => readBenchmark(row.fields)) : readBenchmark(row.fields);
    if (posed) {
      const own = valueAt(row.fields, map.id ?? "id");
      const id = posed.length === 1 && !isBlank(own) ? textOf(own, "the id") : undefined;
      return posed.map((content) => ({ place, id, content, notations: [] }));
    }
    const signature = JSON.stringify(Object.keys(row.fields));
    if (!layouts.has(signature)) layouts.set(signature, layoutOf(row.fields, map, file));
    const columns = layouts.get(signature)!;
    const { answer = "", tests, calls, rubric } = columns;
    if (need === "required" && !(tests || calls || rubric) && isUnanswerable(valueAt(row.fields, answer), answer)) {
      throw new Ungradable("its list of answers is empty");
    }
    return [draftOf(row, columns, warn, need, map)];
  };

  const skipped = new Map<string, { first: string; count: number }>();
  const drafts = rows.flatMap((row, index) => {
    place = row.place;
    try {
      return atPlace(place, () => readRow(row, referenceNeed(index))).map((draft) =>
        Object.assign(draft, { row: index }),
      );
    } catch (error) {
      // Where other rows have the field, the file is not of another sort: it has a broken row.
      const isOneRow = (): boolean =>
        index > 0 || rows.some(({ fields }) => Object.keys(fields).some((name) => !(name in row.fields)));
      if (error instanceof NoCasesError && isOneRow()) throw new InputError(error.message);
      if (!(error instanceof Ungradable)) throw error;
      if (!skipped.has(error.message)) skipped.set(error.message, { first: place, count: 0 });
      skipped.get(error.message)!.count++;
      return [];
    }
  });
  const notes = [...skipped].map(
    ([reason, { first, count }]) =>
      `${first}: ${count > 1 ? `${count} rows, from this one,` : "this row"} cannot be graded: ${reason}.`,
  );
  if (drafts.length === 0) throw new NoCasesError(notes.join("\n") || `${place}: there are no cases. Add some.`);
  for (const note of notes) onWarning(`${note} Skipped.`);
  return drafts;
}

/** The cases of one file. Each kind of warning is given once, at the first row that earns it. */
export function casesFromRows(rows: Row[], map: ColumnMap, onWarning: Warn, rules: RowRules = {}): RowCase[] {
  const drafts = draftsOf(rows, map, onWarning, rules);
  const stated =
    (map.labels as Notation | undefined) ?? (rows.every(({ fields }) => isMmluExport(fields)) ? "from-0" : undefined);
  for (const draft of drafts) if (stated && draft.notations.length > 0) draft.notations = [stated];
  settleLetters(drafts, onWarning);
  inferJson(drafts.flatMap(({ isInferred, content }) => (isInferred ? [content] : [])));
  for (const { place, content } of drafts) {
    if (content.kind !== "json") continue;
    for (const answer of content.reference) atPlace(place, () => checkAlternatives(objectIn(answer), "answer"));
  }
  if ("ideal" in rows[0]!.fields && !("kind" in rows[0]!.fields))
    matchNamesExactly(drafts.map(({ content }) => content));
  if (drafts.length > 1 && drafts.every(seemsToLackChoices)) {
    onWarning(
      `${rows[0]!.place}: every answer is a letter, but no choices were found. Add --columns choices=NAME+NAME.`,
    );
  }
  for (const doubt of doubtsAbout(drafts)) onWarning(doubt);
  return drafts;
}

/** A case from one JSON value, such as a generator model wrote. The `InputError` holds the reason alone. */
export function caseFromRecord(record: unknown): Omit<Case, "id"> {
  if (!isRecord(record)) throw new InputError('this is not a JSON object with a "question" and an "answer".');
  const columns = columnsOf(Object.keys(record));
  if (record.kind === "tools") columns.calls = "calls";
  if (record.kind === "rubric") columns.rubric = "rubric";
  const draft = draftOf({ place: "", fields: record }, columns, () => {});
  // With no other rows to go by, the quotes decide: "3" is a choice's text, and only 3 may be a position.
  if (![record[columns.answer ?? ""]].flat().some((answer) => typeof answer === "number")) {
    draft.notations = draft.notations.filter((notation) => notation === "letter" || notation === "text");
  }
  settleLetters([draft]);
  if (draft.isInferred) inferJson([draft.content]);
  return draft.content;
}
