import { closeSync, existsSync, openSync, readFileSync, rmSync, statfsSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import type { Connection, Statement } from "./database.ts";
import { diskTrouble } from "./disk-trouble.ts";

/** The writes that hold what was paid for. Making one twice does no harm. */
const WRITES = {
  call: "UPDATE calls SET state = ?, input_tokens = ?, output_tokens = ?, usd = ?, result = ? WHERE id = ?",
  vector: "INSERT OR REPLACE INTO vectors VALUES (?, ?)",
};
type Write = keyof typeof WRITES;

/** About 128,000 tokens. */
const BYTES_PER_CALL = 512 * 1024;
const MOST_BYTES = 32 * 1024 * 1024;
/** A small disk keeps most of its room for the run itself. */
const MOST_OF_FREE_SPACE = 0.25;

/** A file that holds room on the run's disk, so that replies which the database cannot take are still kept. */
export class SpareRoom {
  private readonly statements: Record<Write, Statement>;
  private usedBytes = 0;
  /** False while the file may hold an earlier process's replies. */
  private isOurs = false;

  constructor(
    private readonly path: string,
    connection: Connection,
  ) {
    this.statements = { call: connection.prepare(WRITES.call), vector: connection.prepare(WRITES.vector) };
  }

  /** Moves what an earlier process left here into the database, and then holds room for this many calls. */
  prepare(calls: number): void {
    const left = existsSync(this.path) ? readFileSync(this.path, "utf8") : "";
    // What follows the last line break is unused room, or a line that did not fit.
    for (const line of left.split("\n").slice(0, -1)) {
      const [write, values] = JSON.parse(line) as [Write, unknown[]];
      this.statements[write].run(values);
    }
    this.isOurs = true;
    rmSync(this.path, { force: true });
    const { bavail, bsize } = statfsSync(dirname(this.path));
    const bytes = Math.floor(Math.min(calls * BYTES_PER_CALL, MOST_BYTES, bavail * bsize * MOST_OF_FREE_SPACE));
    try {
      writeFileSync(this.path, Buffer.alloc(bytes, " "));
    } catch (error) {
      // Under a quota or a limit on a file's size, the part that was written serves.
      if (!diskTrouble(error)) throw error;
    }
  }

  /** Writes the rows to the database. If its disk is full they are kept here, and the error is still thrown. */
  write(write: Write, rows: unknown[][]): void {
    try {
      for (const values of rows) this.statements[write].run(values);
    } catch (error) {
      if (this.isOurs && diskTrouble(error)) this.keep(rows.map((values) => `${JSON.stringify([write, values])}\n`));
      throw error;
    }
  }

  /** Deletes the file, unless it holds something. */
  release(): void {
    if (this.isOurs && this.usedBytes === 0) rmSync(this.path, { force: true });
  }

  private keep(lines: string[]): void {
    // Overwriting needs no new space, and leaves none for another program to take.
    const file = openSync(this.path, "r+");
    try {
      for (const line of lines) {
        const bytes = Buffer.from(line);
        if (writeSync(file, bytes, 0, bytes.length, this.usedBytes) === bytes.length) this.usedBytes += bytes.length;
      }
    } finally {
      closeSync(file);
    }
  }
}
