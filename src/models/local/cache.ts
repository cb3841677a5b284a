import { randomUUID } from "node:crypto";
import { createWriteStream, rmSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";

export function cacheFolder(): string {
  const { WEAKSPOT_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (WEAKSPOT_CACHE) return WEAKSPOT_CACHE;
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "weakspot");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "weakspot");
  return join(XDG_CACHE_HOME || join(homedir(), ".cache"), "weakspot");
}

/** The file appears under its name only once it is complete, so whatever is found in the cache can be trusted. */
export async function writeWhole(
  path: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.partial`;
  const discard = (): void => rmSync(partial, { force: true });
  process.once("exit", discard);
  const file = createWriteStream(partial, { flush: true });
  const closed = new Promise<void>((resolve) => file.once("close", resolve));
  try {
    await pipeline(chunks, file);
    await rename(partial, path);
  } finally {
    await closed;
    process.off("exit", discard);
    discard();
  }
}

/** What to tell the user when the error came from the disk rather than from the model or the network. */
export function cacheProblem(error: unknown): string | undefined {
  const { code = "", message } = error as NodeJS.ErrnoException;
  if (!["ENOSPC", "EDQUOT", "EACCES", "EPERM", "EROFS", "ENOTDIR", "EEXIST"].includes(code)) return undefined;
  return `${message}. Set WEAKSPOT_CACHE to a folder that can be written and has room`;
}
