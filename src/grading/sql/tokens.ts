export interface Token {
  /** In upper case, to compare with keywords. A quoted token keeps its quotes, so it equals none. */
  word: string;
  start: number;
  end: number;
  /** How many parentheses are open around it. */
  depth: number;
}

const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]{0,200}\]|[\p{L}\p{N}_$]+|\S/gu;

/** The tokens of SQLite's SQL, without comments. */
export function tokensOf(sql: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index: start } of sql.matchAll(TOKEN)) {
    if (text.startsWith("--") || text.startsWith("/*")) continue;
    if (text === ")") depth--;
    tokens.push({ word: text.toUpperCase(), start, end: start + text.length, depth });
    if (text === "(") depth++;
  }
  return tokens;
}

/** Each statement, without its semicolon or the comments around it. */
export function statementsIn(sql: string): string[] {
  const statements: Token[][] = [[]];
  for (const token of tokensOf(sql)) {
    if (token.word === ";") statements.push([]);
    else statements.at(-1)!.push(token);
  }
  return statements
    .filter((tokens) => tokens.length > 0)
    .map((tokens) => sql.slice(tokens[0]!.start, tokens.at(-1)!.end));
}

const READS = new Set(["SELECT", "VALUES"]);
const WRITES = new Set(
  "INSERT UPDATE DELETE REPLACE CREATE DROP ALTER TRUNCATE ATTACH DETACH VACUUM REINDEX ANALYZE PRAGMA".split(" "),
);

/** What a statement does, by its verb. After `WITH`, that is the first one outside the named subqueries. */
export function effectOf(statement: string): "reads" | "writes" | undefined {
  const words = tokensOf(statement)
    .filter(({ depth, word }) => depth === 0 && word !== "(")
    .map(({ word }) => word);
  const verb = words[0] === "WITH" ? (words.find((word) => READS.has(word) || WRITES.has(word)) ?? "SELECT") : words[0];
  if (verb === undefined) return undefined;
  if (READS.has(verb)) return "reads";
  return WRITES.has(verb) ? "writes" : undefined;
}
