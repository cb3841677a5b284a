// Writes each application's cases.jsonl, and the SQL one's database: node examples/applications/make-data.mjs [FOLDER] [SEED]
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeDatabase } from "./sql/database.mjs";

const [folder = import.meta.dirname, seed = "0"] = process.argv.slice(2);

for (const name of ["tickets", "invoices", "agent", "sql"]) {
  const { makeData } = await import(`./${name}/data.mjs`);
  const lines = makeData(seed).rows.map((row) => `${JSON.stringify(row)}\n`);
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, "cases.jsonl"), lines.join(""));
}
writeDatabase(join(folder, "sql", "shop.db"));
