import Database from "libsql";
import { InputError } from "../input/input-error.ts";

export type Connection = Database.Database;
export type Statement = Database.Statement<unknown[]>;

/** Raise it, with a migration, whenever an older release would misread a new run. See docs/run-format.md. */
export const FORMAT_VERSION = 2;

// Text from users and models is stored only inside JSON, since the driver cuts bare text at a NUL.
const SCHEMA = `
  CREATE TABLE header (data TEXT NOT NULL);
  CREATE TABLE inputs (position INTEGER PRIMARY KEY, data TEXT NOT NULL);
  CREATE TABLE events (position INTEGER PRIMARY KEY, type TEXT NOT NULL, data TEXT NOT NULL);
  CREATE INDEX events_by_type ON events (type);
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL, role TEXT NOT NULL, model TEXT NOT NULL, state TEXT NOT NULL,
    reserved_usd REAL, input_tokens INTEGER, output_tokens INTEGER, usd REAL, result TEXT
  );
  CREATE INDEX calls_by_key ON calls (key);
  CREATE TABLE vectors (key TEXT PRIMARY KEY, data TEXT NOT NULL);
  CREATE TABLE results (key TEXT PRIMARY KEY, data TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Made when the first review is stored, so that a run nobody reviews is never written by a reader. */
export const REVIEWS_SCHEMA = "CREATE TABLE IF NOT EXISTS reviews (key TEXT PRIMARY KEY, data TEXT NOT NULL)";

function connect(path: string): Connection {
  const connection = new Database(path);
  connection.exec("PRAGMA busy_timeout = 5000");
  return connection;
}

/** `fill` runs in the transaction that makes the tables, so a run exists whole or not at all. */
export function createDatabase(path: string, fill: (connection: Connection) => void): Connection {
  const connection = connect(path);
  connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  connection.transaction(() => {
    connection.exec(SCHEMA);
    fill(connection);
  })();
  return connection;
}

/** False for what a process leaves when it is killed while it makes a run. */
export function wasCreated(path: string): boolean {
  const connection = connect(path);
  try {
    return connection.prepare("SELECT 1 FROM sqlite_master LIMIT 1").raw().get() !== undefined;
  } catch {
    return true;
  } finally {
    connection.close();
  }
}

export function formatOf(connection: Connection): number {
  return (connection.prepare("PRAGMA user_version").raw().get() as [number])[0];
}

/** Rewrites every stored value, and raises the format, in one transaction. */
export function migrate(connection: Connection, header: unknown, upgrade: (value: unknown) => unknown): void {
  connection.transaction(() => {
    for (const table of ["inputs", "events", "results"]) {
      const update = connection.prepare(`UPDATE ${table} SET data = ? WHERE rowid = ?`);
      const rows = connection.prepare(`SELECT rowid, data FROM ${table}`).raw().all() as [number, string][];
      for (const [id, data] of rows) update.run([JSON.stringify(upgrade(JSON.parse(data))), id]);
    }
    connection.prepare("UPDATE header SET data = ?").run([JSON.stringify(header)]);
    connection.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
  })();
}

export function openDatabase(path: string): Connection {
  let connection: Connection;
  let version: number;
  try {
    connection = connect(path);
    version = formatOf(connection);
  } catch {
    throw new InputError(`${path}: this is not a run's database, or it is damaged. Check the path.`);
  }
  if (version < 1 || version > FORMAT_VERSION) {
    connection.close();
    throw new InputError(
      version > FORMAT_VERSION
        ? `${path}: this run has format ${version}, and this Weakspot reads up to ${FORMAT_VERSION}. Update Weakspot.`
        : `${path}: this run ended before it made any call. Start it again, with the same --out.`,
    );
  }
  connection.exec("PRAGMA synchronous = NORMAL");
  return connection;
}

/**
 * Takes the writer's lock and returns its release. It is an open SQLite transaction on an empty file, so the operating
 * system frees it however the process ends, and no stale lock is ever left behind.
 */
export function lockForWriting(path: string, folder: string): () => void {
  const lock = new Database(path);
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch {
    lock.close();
    throw new InputError(`${folder}: another process is writing this run. Wait for it to end, or stop it first.`);
  }
  return () => {
    lock.exec("ROLLBACK");
    lock.close();
  };
}
