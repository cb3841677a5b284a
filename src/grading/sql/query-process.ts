// The child process that runs queries. SQLite blocks its thread in native code, so only a process can be stopped.
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import Database from "libsql";
import { messageOf } from "../../input/input-error.ts";
import type { Cell, QueryResult } from "./query-runner.ts";

const MOST_ROWS = 200_000;
const MOST_RESULT_BYTES = 64 * 2 ** 20;
const MOST_SQLITE_BYTES = 256 * 2 ** 20;
const BYTES_PER_CELL = 16;

// A query that never ends would outlive a parent that was killed, so another thread watches for that.
new Worker(
  `const { ppid } = process; setInterval(() => process.ppid === ppid || process.kill(process.pid, "SIGKILL"), 500);`,
  { eval: true },
).unref();

let database: Database.Database | undefined;

function open(): Database.Database {
  // libsql ignores its `readonly` option, but passes a URI on to SQLite.
  const opened = new Database(`${pathToFileURL(process.argv[2]!).href}?mode=ro`, { timeout: 2000 });
  opened.exec(`PRAGMA query_only = ON; PRAGMA hard_heap_limit = ${MOST_SQLITE_BYTES}`);
  return opened;
}

function run(sql: string): QueryResult {
  try {
    database ??= open();
    const statement = database.prepare(sql).raw().safeIntegers();
    const rows: Cell[][] = [];
    let bytes = 0;
    for (const row of statement.iterate() as Iterable<Cell[]>) {
      for (const cell of row) bytes += BYTES_PER_CELL + sizeOf(cell);
      if (rows.push(row) > MOST_ROWS || bytes > MOST_RESULT_BYTES) return { stopped: "too-large" };
    }
    return { width: statement.columns().length, rows };
  } catch (error) {
    const message = messageOf(error);
    return /^(?:out of memory|string or blob too big)/.test(message) ? { stopped: "too-large" } : { error: message };
  }
}

function sizeOf(cell: Cell): number {
  if (typeof cell === "string") return cell.length;
  return typeof cell === "object" && cell !== null ? cell.byteLength : 0;
}

process.on("message", (sql: string) => process.send!(run(sql)));
process.send!("ready");
