import { dirname, isAbsolute, join } from "node:path";
import { parseDocument } from "yaml";
import { InputError, messageOf } from "../../input/input-error.ts";
import { readText } from "../../input/text-file.ts";
import { readYaml } from "../../input/yaml-file.ts";
import type { Planner, RecordedPlanner, Scenario } from "../environment.ts";
import { checkRewards } from "./actions.ts";
import { distinctNames, Field } from "./field.ts";
import { checkPlanner, PLANNER_KEYS } from "./planner.ts";
import { checkExample, checkSituation } from "./situation.ts";

const ROW = '{"entities": [{"name": "robot", "speed": 1}]}';

function rowOf(line: string, place: string): Field {
  try {
    return new Field(JSON.parse(line), () => place);
  } catch (error) {
    throw new InputError(
      `${place}: this is not valid JSON (${messageOf(error)}). Write one whole object on each line, such as ${ROW}.`,
    );
  }
}

/** The items of a list that stands in the planner file, or in a JSONL file that it names. */
function rowsOf(field: Field, plannerPath: string, kind: string): Field[] {
  if (typeof field.value !== "string") return field.items(`a list of ${kind}, or the path of a JSONL file of them`, 0);
  const path = isAbsolute(field.value) ? field.value : join(dirname(plannerPath), field.value);
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    return field.refuse(messageOf(error));
  }
  return text.split("\n").flatMap((line, at) => (line.trim() ? [rowOf(line.trim(), `${path}:${at + 1}`)] : []));
}

function scenarioOf(row: Field, index: number, planner: Planner): Scenario {
  const fields = row.fields(["id", "entities", "actions", "rewards"]);
  const situation = checkSituation(fields, planner);
  return {
    id: fields.id.optional((id) => id.name()) ?? `scenario-${index + 1}`,
    ...situation,
    ...fields.rewards.optional((field) => ({ rewards: checkRewards(field, planner.actions, situation.actions) })),
  };
}

export function readPlannerFile(path: string): RecordedPlanner {
  const { value, placeOf } = readYaml(path);
  const typed: unknown = parseDocument(readText(path), { schema: "failsafe", merge: true }).toJS();
  const fields = new Field(value, placeOf, typed).fields([...PLANNER_KEYS, "scenarios"]);
  const planner = checkPlanner(fields);
  const examples = fields.examples.optional((field) => ({
    examples: rowsOf(field, path, "examples").map((row) => checkExample(row, planner)),
  }));

  const rows = rowsOf(fields.scenarios, path, "scenarios");
  if (rows.length === 0) fields.scenarios.refuse(`there are no scenarios. Add one, such as ${ROW}.`);
  const scenarios = rows.map((row, index) => scenarioOf(row, index, planner));
  distinctNames(
    scenarios.map(({ id }, index) => [id, rows[index]!.at("id")]),
    "id",
    (id) => id,
  );
  return { ...planner, ...examples, scenarios };
}
