import type { GbnfJsonSchema, Llama, LlamaGrammar } from "node-llama-cpp";
import { messageOf } from "../../input/input-error.ts";
import { ProviderError } from "../provider-error.ts";

type Schema = Record<string, unknown>;

/** node-llama-cpp ends its grammars with blank lines, where we let the model end its turn. */
const BLANK_LINES = String.raw` "\n\n\n\n" [\n]*`;
const UNENFORCED = [
  "pattern",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "uniqueItems",
  "allOf",
  "not",
  "if",
  "contains",
  "patternProperties",
  "propertyNames",
];

/** A grammar of the JSON that fits a schema, and the schema's keywords that it cannot hold a reply to. */
export async function schemaGrammar(
  llama: Llama,
  schema: Schema,
): Promise<{ grammar: LlamaGrammar; unenforced: string[] }> {
  const unenforced = new Set<string>();
  try {
    const { grammar } = await llama.createGrammarForJsonSchema(
      respelled(schema, unenforced) as GbnfJsonSchema as never,
    );
    return {
      grammar: await llama.createGrammar({ grammar: grammar.replace(BLANK_LINES, "") }),
      unenforced: [...unenforced],
    };
  } catch (error) {
    throw new ProviderError(
      "bad-request",
      `The schema could not be made into a grammar (${messageOf(error)}). Simplify it.`,
    );
  }
}

/** The same schema in the keywords that node-llama-cpp reads. */
function respelled(given: unknown, unenforced: Set<string>): unknown {
  if (typeof given !== "object" || given === null) return given;
  const inner = (each: unknown): unknown => respelled(each, unenforced);
  if (Array.isArray(given)) return given.map(inner);
  const { anyOf, definitions, ...schema } = given as Schema;
  for (const keyword of UNENFORCED) if (keyword in schema) unenforced.add(keyword);
  schema.oneOf ??= anyOf;
  schema.$defs ??= definitions;
  if (schema.properties) schema.type ??= "object";
  if (typeof schema.$ref === "string") schema.$ref = schema.$ref.replace("#/definitions/", "#/$defs/");
  if (Array.isArray(schema.type) && !schema.enum) {
    return { $defs: mapValues(schema.$defs, inner), oneOf: schema.type.map((type) => inner({ ...schema, type })) };
  }
  for (const keyword of ["oneOf", "items", "prefixItems", "additionalProperties"])
    schema[keyword] = inner(schema[keyword]);
  for (const keyword of ["properties", "$defs"]) schema[keyword] = mapValues(schema[keyword], inner);
  return schema;
}

function mapValues(record: unknown, change: (value: unknown) => unknown): unknown {
  return record && Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
