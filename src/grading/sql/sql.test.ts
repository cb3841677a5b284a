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
    INSERT INTO staff VALUES ('Ann', 'a', 30), ('Bo', 'b', 30), ('Cy', 'a', 20), ('Di', NULL, 10);
    CREATE TABLE van (id INTEGER PRIMARY KEY, plate TEXT COLLATE NOCASE, depot TEXT, load REAL, bought TEXT);
    INSERT INTO van VALUES (1, 'K1', 'Ely', 2.5, '2020-03-09'), (2, 'K2', 'Ely', 1.25, '2021-11-02'),
      (3, 'K3', 'Rye', 7, '2021-04-30'), (4, 'K4', 'Rye', NULL, '2022-01-01'), (5, 'K5', 'Wem', 7, '2023-08-15');
    CREATE VIEW fleet AS SELECT plate, load FROM van`);
  database.close();
  grader = await openSqlGrader(path);
});
afterAll(async () => {
  await grader.close();
  rmSync(folder, { recursive: true });
});

async function graded(reference, response, by = grader, signal = undefined, question = "List them, highest first.") {
  const verdict = await by.grade({ id: "1", kind: "sql", question, reference: [reference].flat() }, response, signal);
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
  `${RIGHT}\n\`\`\`\nThat's the query.`,
  `${RIGHT}<|im_end|>`,
  `\`\`\`sql\n${RIGHT} [/SQL]`,
  `${RIGHT}\nSQLResult: [('Ann',), ('Bo',)]\nAnswer: Ann and Bo`,
  `${RIGHT}\n| name |\n| Ann |`,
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
  ["SELECT NULL, 1", "SELECT 0, 1", "wrong values"],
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
])("against %j, %j is %s", async (reference, response, expected) => {
  expect(await graded(reference, response)).toBe(expected);
});

const TOP_DEPOT = "SELECT depot FROM van GROUP BY depot ORDER BY count(*) DESC LIMIT 1";
const NUMBERED = "SELECT depot, ROW_NUMBER() OVER (ORDER BY count(*) DESC) AS n FROM van GROUP BY depot";
const MEAN = "SELECT avg(pay) / 7 FROM staff";
test.each([
  // Nothing found.
  ["SELECT id FROM van WHERE depot = 'Ayr'", "SELECT v.id FROM van v WHERE v.depot IN ('Ayr')", "passed"],
  ["SELECT count(*) FROM van WHERE load > 90", "SELECT count(id) FROM van WHERE NOT load <= 90", "passed"],
  ["SELECT count(*) FROM van WHERE load > 90", "SELECT count(*) FROM van WHERE load >= 90", "empty-result"],
  ["SELECT max(id) FROM van WHERE depot = 'Ayr'", "SELECT max(id) FROM van WHERE depot = 'Air'", "empty-result"],
  ["SELECT id FROM van WHERE depot = 'Ayr'", "SELECT id FROM van WHERE 0", "empty-result"],
  ["SELECT id FROM van WHERE depot = 'Ayr'", "SELECT id FROM van", "too many rows"],
  // Ties.
  [`SELECT lower((${TOP_DEPOT}))`, "SELECT 'ely'", /passed|open-result/],
  [`SELECT lower((${TOP_DEPOT}))`, "SELECT 'rye'", /passed|open-result/],
  [`SELECT lower((${TOP_DEPOT}))`, "SELECT 'wem'", "wrong values"],
  [`WITH d AS (${NUMBERED}) SELECT depot FROM d WHERE n = 1`, "SELECT 'Ely' UNION SELECT 'Rye'", "open-result"],
  [
    `WITH d AS (${NUMBERED.replace("ROW_NUMBER", "RANK")}) SELECT depot FROM d WHERE n = 1`,
    "SELECT 'Ely'",
    "too few rows",
  ],
  ["SELECT plate, max(load) FROM fleet", "SELECT 'K5', 7", "open-result"],
  ["SELECT plate, max(load) FROM fleet", "SELECT 'K1', 7", "wrong values"],
  [RIGHT, `${BY_PAY} LIMIT 1`, "tied-rows"],
  // Open order.
  ["SELECT plate FROM van LIMIT 2", "SELECT plate FROM van ORDER BY id DESC LIMIT 2", "passed"],
  ["SELECT plate FROM van LIMIT 2", "SELECT depot FROM van LIMIT 2", "wrong values"],
  ["SELECT plate FROM van LIMIT 2", "SELECT plate FROM van", "too many rows"],
  ["SELECT id FROM van ORDER BY RANDOM() LIMIT 2", "SELECT v.id FROM van v ORDER BY random() LIMIT 2", "passed"],
  ["SELECT group_concat(id) FROM van", "SELECT '5, 4, 3, 2, 1'", "close-values"],
  ["SELECT group_concat(id) FROM van", "SELECT group_concat(id) FROM van WHERE id > 1", "wrong values"],
  ["SELECT plate FROM van ORDER BY bought LIMIT 1", "SELECT plate FROM van LIMIT 1", "open-result"],
  ["SELECT plate FROM van ORDER BY id", "SELECT plate FROM van GROUP BY plate", "passed"],
  [BY_PAY, "SELECT name FROM staff ORDER BY pay", "open-order"],
  ["SELECT plate FROM van ORDER BY load LIMIT 1", "SELECT 'K2'", "open-order"],
  ["SELECT plate FROM van ORDER BY load LIMIT 1", "SELECT 'K1'", "wrong values"],
  ["SELECT plate FROM van WHERE id = 2", "SELECT plate FROM van ORDER BY load LIMIT 1", "wrong values"],
  ["SELECT max(id) FROM van WHERE plate = 'k2'", "SELECT 3", "wrong values"],
  // Values.
  [MEAN, "SELECT ROUND(avg(pay) / 7, 2) FROM staff", "passed"],
  ["SELECT printf('%.2f', avg(pay) / 7) FROM staff", MEAN, "passed"],
  [MEAN, "SELECT ROUND(avg(pay) / 7) FROM staff", "close-values"],
  [MEAN, "SELECT ROUND(max(pay) / 7, 2) FROM staff", "wrong values"],
  ["SELECT 16 / 5.0", "SELECT 16 / 5", "wrong values"],
  ["SELECT 1.6e-19", "SELECT 0", "close-values"],
  ["SELECT strftime('%m', bought) FROM van", "SELECT 0 + substr(bought, 6, 2) FROM van", "passed"],
  ["SELECT '1.10', '007'", "SELECT '1.1', '7'", "close-values"],
  // Several queries.
  [`${RIGHT}; SELECT 1;`, "SELECT name FROM staff WHERE pay = 30", "passed"],
  [RIGHT, `\`\`\`sql\n${RIGHT};\nSELECT 1;\n\`\`\``, "several-queries"],
  [RIGHT, `\`\`\`sql\n${RIGHT}\n-- or\nSELECT 1\n\`\`\``, "several-queries"],
])("on a second look, against %j, %j is %s", async (reference, response, expected) => {
  expect(await graded(reference, response, grader, undefined, "Which are they?")).toMatch(expected);
});

test.each([
  ["Give the mean to two decimal places.", "SELECT ROUND(avg(pay) / 7, 2) FROM staff", MEAN, "wrong values"],
  ["Sort by pay, then by name from Z to A.", `${BY_PAY}, name DESC`, BY_PAY, "wrong order"],
  ["Who placed orders? Give first names.", BY_PAY, "SELECT name FROM staff ORDER BY pay", "open-order"],
])("holds a reply to what %j asks", async (question, reference, response, expected) => {
  expect(await graded(reference, response, grader, undefined, question)).toBe(expected);
});

test("reads text that is not UTF-8", async () => {
  const own = await openSqlGrader(path);
  const latin1 = "SELECT CAST(x'4df1' AS TEXT), '', x'00', NULL, 1.5";
  expect(await graded(latin1, "SELECT 'Mñ', '', x'00', NULL, 1.5", own)).toBe("passed");
  expect(await graded(latin1, latin1.replace("f1", "f2"), own)).toBe("wrong values");
  expect(await graded(BY_PAY, "SELECT name FROM staff ORDER BY pay", own)).toBe("wrong order");
  await own.close();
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
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 500);
  await expect(graded(RIGHT, endless, hasty, stop.signal)).rejects.toThrow();
  expect(await graded(RIGHT, RIGHT, hasty)).toBe("passed");
  await hasty.close();
}, 30_000);

test("gives the schema and a reference's fault", async () => {
  expect(grader.schema).toContain("CREATE TABLE staff (name TEXT, team TEXT, pay REAL);\nCREATE TABLE van");
  expect(await grader.faultIn(RIGHT)).toBeUndefined();
  expect(await grader.faultIn("SELECT * FROM people")).toBe("no such table: people");
});

test("refuses a missing file, and one that is not SQLite", async () => {
  const text = join(folder, "dump.sql");
  await expect(openSqlGrader(text)).rejects.toThrow(InputError);
  writeFileSync(text, "CREATE TABLE staff (name TEXT);");
  await expect(openSqlGrader(text)).rejects.toThrow(/dump.sql cannot be read as a SQLite database/);
});
