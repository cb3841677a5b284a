import { constants, existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Piece } from "./hub-request.ts";

/**
 * Downloads a file that never changes, going on from what an earlier attempt left.
 * Two processes can share the unfinished file without a lock, since both write the same bytes to the same places.
 */
export async function downloadTo(
  path: string,
  piecesFrom: (position: number) => AsyncIterable<Piece>,
  report: (done: number, total: number) => void,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const unfinished = `${path}.incomplete`;
  const file = await open(unfinished, constants.O_WRONLY | constants.O_CREAT);
  const storedBytes = async (): Promise<number> => (await file.stat()).size;

  const storeRest = async (from: number): Promise<void> => {
    let done = 0;
    let size = 0;
    for await (const { bytes, position, total } of piecesFrom(from)) {
      for (let written = 0; written < bytes.length; ) {
        written += (await file.write(bytes, written, bytes.length - written, position + written)).bytesWritten;
      }
      [done, size] = [position + bytes.length, total];
      report(done, total);
    }
    if (done < size) throw new Error(`only ${done} of ${size} bytes arrived`);
    await file.truncate(done);
    await file.sync();
  };

  try {
    for (;;) {
      const from = await storedBytes();
      try {
        await storeRest(from);
        break;
      } catch (error) {
        // Another attempt is worth making for as long as each gets further.
        if ((await storedBytes()) > from) continue;
        if (from === 0) await rm(unfinished, { force: true });
        throw error;
      }
    }
  } finally {
    await file.close();
  }
  await rename(unfinished, path).catch((error: unknown) => {
    if (!existsSync(path)) throw error;
  });
}
