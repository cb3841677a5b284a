import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { InputError } from "../../input/input-error.ts";
import { openSqlGrader, type SqlGrader } from "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "weakspot-sql-"));
const path = join(folder, "staff #1?.db");
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const RIGHT = "SELECT name FROM staff WHERE pay > 25";
let grader: SqlGrader;

beforeAll(async () => {
  const database = new Database(path);
  database.exec(`CREATE TABLE staff (name TEXT, team TEXT, pay REAL);
    INSERT INTO staff VALUES ('Ann', 'a', 30), ('Bo', 'b', 30), ('Cy', 'a', 20), ('Di', NULL, 10)`);
  database.close();
  grader = await openSqlGrader(path);
});
afterAll(async () => {
  await grader.close();
  rmSync(folder, { recursive: true });
});

async function graded(reference, response, by = grader, signal = undefined) {
  const verdict = await by.grade(
    { id: "1", kind: "sql", question: "?", reference: [reference].flat() },
    response,
    signal,
  );
  return verdict.error ?? verdict.reason ?? verdict.outcome;
}

test.each([
  RIGHT.toLowerCase(),
  `Sure:\r\n\`\`\`sql\r\n-- the best paid; all of them\r\n${RIGHT};\r\n\`\`\`\r\nIt returns:\n\`\`\`\nAnn\n\`\`\``,
  `\`\`\`sql\nCREATE TABLE staff (name);\n\`\`\`\n\`\`\`\n${RIGHT}\n\`\`\``,
  `You can use ${RIGHT}. That's all.`,
  `Use \`${RIGHT}\` on the \`staff\` table.`,
  `We need a SELECT statement.\n\n${RIGHT}\nThis lists them.`,
  `${RIGHT};\n\nSelect the names that you need from it.`,
  `SELECT 1;\n**Answer:** ${RIGHT}`,
  "SELECT `name`\nFROM `staff`\n\nWHERE pay > 25",
  "WITH rich AS (\nSELECT * FROM staff WHERE pay > 25\n)\nSELECT name FROM rich",
  JSON.stringify({ thought: "Select the names", sql: 'SELECT "name"\nFROM staff WHERE pay > 25' }),
  `<think>SELECT 1</think><sql>${RIGHT}</sql>`,
])("finds the query in %j", async (response) => {
  expect(await graded(RIGHT, response)).toBe("passed");
});

const BY_PAY = "SELECT name FROM staff ORDER BY pay DESC";
test.each([
  ["SELECT name, pay FROM staff", "SELECT pay AS p, name FROM staff ORDER BY 1", "passed"],
  ["SELECT 0.3, 2, '2020'", "SELECT 0.1 + 0.2, 2.0, 2020", "passed"],
  ['SELECT name FROM staff WHERE team = "b"', "SELECT 'Bo'", "passed"],
  [BY_PAY, `${BY_PAY}, name DESC`, "passed"],
  [`${BY_PAY} LIMIT 1`, `${BY_PAY}, name DESC LIMIT 1`, "passed"],
  [`${BY_PAY} LIMIT 2 OFFSET 1`, `${BY_PAY}, name DESC LIMIT 1, 2`, "passed"],
  [`SELECT * FROM (${BY_PAY})`, "SELECT name FROM staff ORDER BY pay", "passed"],
  [["SELECT 1", "SELECT 2"], "SELECT 2", "passed"],
  [BY_PAY, "SELECT name FROM staff ORDER BY pay", "wrong order"],
  [`${BY_PAY} LIMIT 1`, "SELECT 'Cy'", "wrong values"],
  ["SELECT 9007199254740993", "SELECT 9007199254740992", "wrong values"],
  ["SELECT 1234567.89", "SELECT 1234567.88", "wrong values"],
  ["SELECT NULL", "SELECT 0", "wrong values"],
  ["VALUES (1, 1), (2, 2)", "SELECT 1, 2 UNION SELECT 2, 1", "wrong values"],
  ["SELECT DISTINCT pay FROM staff", "SELECT pay FROM staff", "too many rows"],
  ["SELECT pay FROM staff", "SELECT DISTINCT pay FROM staff", "too few rows"],
  [RIGHT, `${RIGHT} AND 0`, "no rows"],
  ["SELECT name, pay FROM staff", "SELECT name FROM staff", "wrong columns"],
  [RIGHT, "SELECT nome FROM staff", "unknown column"],
  [RIGHT, "SELECT name FROM people", "unknown table"],
  [RIGHT, "SELECT name FROM WHERE", "invalid SQL"],
  [RIGHT, "```sql\nSELEC name FROM staff\n```", "invalid SQL"],
  [RIGHT, "SELECT * FROM staff WHERE pay > 25", "extra-columns"],
  [`${BY_PAY} LIMIT 1`, RIGHT, "tied-rows"],
  [RIGHT, `\`\`\`sql\n${RIGHT}\n\`\`\`\nor\n\`\`\`sql\nSELECT 1\n\`\`\``, "several-queries"],
  [RIGHT, "Select a table from the list, and I will try.", "no-query"],
  [RIGHT, "Which table holds the pay?", "no-query"],
  [RIGHT, "I do not know.", "declined"],
  [RIGHT, "I’m sorry, but I cannot write that query.", "declined"],
  ["SELECT nothing_here", RIGHT, "bad-reference"],
  [RIGHT, `${ENDLESS} SELECT i FROM n`, "query-too-large"],
  [RIGHT, "SELECT length(randomblob(900000000))", "query-too-large"],
  [RIGHT, "SELECT CAST(x'ff' AS TEXT)", "query-crashed"],
])("against %j, %j is %s", async (reference, response, expected) => {
  expect(await graded(reference, response)).toBe(expected);
});

test("no reply changes a file or a later result", async () => {
  const before = readFileSync(path);
  const other = join(folder, "other.db");
  for (const sql of [
    "DELETE FROM staff",
    `${RIGHT}; DROP TABLE staff`,
    "WITH x AS (SELECT 1) DELETE FROM staff RETURNING name",
    "CREATE TEMP TABLE staff (name)",
    "PRAGMA case_sensitive_like = ON",
    `ATTACH '${other}' AS other`,
    `VACUUM INTO '${other}'`,
    `SELECT "writefile"('${other}', 'x')`,
    `SELECT load_extension('${other}')`,
  ])
    expect(await graded(RIGHT, sql), sql).toBe("tries to write");
  expect(existsSync(other)).toBe(false);
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(await graded("SELECT 'Ann'", "SELECT name FROM staff WHERE name LIKE 'ann'")).toBe("passed");
});

test("an endless query is stopped by the time limit or a signal, and the next one runs", async () => {
  const hasty = await openSqlGrader(path, { timeoutMs: 1500 });
  const endless = `${ENDLESS} SELECT count(*) FROM n`;
  expect(await graded(RIGHT, endless, hasty)).toBe("query-timeout");
  await expect(graded(RIGHT, endless, hasty, AbortSignal.timeout(500))).rejects.toThrow();
  expect(await graded(RIGHT, RIGHT, hasty)).toBe("passed");
  await hasty.close();
}, 30_000);

test("gives the schema and a reference's fault", async () => {
  expect(grader.schema).toBe("CREATE TABLE staff (name TEXT, team TEXT, pay REAL);");
  expect(await grader.faultIn(RIGHT)).toBeUndefined();
  expect(await grader.faultIn("SELECT * FROM people")).toBe("no such table: people");
});

test("refuses a missing file, and one that is not SQLite", async () => {
  const text = join(folder, "dump.sql");
  await expect(openSqlGrader(text)).rejects.toThrow(InputError);
  writeFileSync(text, "CREATE TABLE staff (name TEXT);");
  await expect(openSqlGrader(text)).rejects.toThrow(/dump.sql cannot be read as a SQLite database/);
});
