import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../input/input-error.ts";
import { readText } from "../../input/text-file.ts";
import type { DownloadListener } from "../model.ts";
import { cacheFolder, cacheProblem, writeWhole } from "./cache.ts";
import { requestFromHub } from "./hub-request.ts";
import { downloadTo } from "./resumable-download.ts";

const STALL_MS = 30_000;
const SILENT_BELOW_BYTES = 1_000_000;

export interface HubOptions {
  onDownload?: DownloadListener;
  /** The sentence that tells how to run with no download. */
  offlineAdvice: string;
  stallMs?: number;
}

export class DownloadError extends InputError {}

const Listing = z.object({ sha: z.string().regex(/^\w+$/), siblings: z.array(z.object({ rfilename: z.string() })) });

/** A repository at the commit it had when it was first used. A file that is in the cache costs no request. */
export async function openHubRepository(
  repository: string,
  { onDownload, offlineAdvice, stallMs = STALL_MS }: HubOptions,
): Promise<{ names: string[]; path(file: string): Promise<string> }> {
  const folder = join(cacheFolder(), "hub", repository.replace("/", "--"));
  const listingPath = join(folder, "listing.json");
  const refuse = (error: unknown): never => {
    const reason = cacheProblem(error) ?? messageOf((error as Error).cause ?? error);
    throw new DownloadError(
      `${repository} could not be downloaded: ${reason || messageOf(error)}. ${offlineAdvice} A model already on this machine can be named by its folder, as local:PATH.`,
    );
  };
  const onWait = (seconds: number): void =>
    onDownload?.({ label: `Waiting ${seconds} s for the Hub, which is busy`, done: 0, total: 0 });
  const readListing = async (): Promise<z.infer<typeof Listing>> => {
    if (existsSync(listingPath)) return Listing.parse(JSON.parse(readText(listingPath)));
    const body: Uint8Array[] = [];
    for await (const { bytes } of requestFromHub(`api/models/${repository}`, { stallMs, onWait })) body.push(bytes);
    try {
      return Listing.parse(JSON.parse(Buffer.concat(body).toString()));
    } catch {
      throw new Error("the reply was not a list of files. Check HF_ENDPOINT");
    }
  };
  const listing = await readListing().catch(refuse);

  const store = async (file: string, path: string): Promise<void> => {
    const route = `${repository}/resolve/${listing.sha}/${file.split("/").map(encodeURIComponent).join("/")}`;
    const report = (done: number, total: number): void => {
      if (total >= SILENT_BELOW_BYTES) onDownload?.({ label: `Downloading ${repository} ${file}`, done, total });
    };
    await downloadTo(path, (from) => requestFromHub(route, { stallMs, onWait, from }), report);
    if (!existsSync(listingPath)) await writeWhole(listingPath, [Buffer.from(JSON.stringify(listing))]);
  };
  return {
    // A name from the server must not lead out of the cache.
    names: listing.siblings.map((file) => file.rfilename).filter((name) => !/(^|\/)\.\.(\/|$)|\\/.test(name)),
    async path(file: string): Promise<string> {
      const path = join(folder, listing.sha, file);
      if (!existsSync(path)) await store(file, path).catch(refuse);
      return path;
    },
  };
}
