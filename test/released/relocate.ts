import Database from "libsql";

/** Stands, in the stored runs, for the folder that they were made in. */
export const NEUTRAL_FOLDER = "/neutral-project";

/** Replaces the folder that a run's paths start from, and leaves the whole run in its one file. */
export function relocate(file: string, from: string, to: string): void {
  const database = new Database(file);
  database.prepare("UPDATE header SET data = replace(data, ?, ?)").run([from, to]);
  // A gate names the generator that it inherits by its whole path.
  database.prepare("UPDATE calls SET model = replace(model, ?, ?)").run([from, to]);
  database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
}
