import { existsSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { InputError, messageOf } from "../../input/input-error.ts";
import { readText } from "../../input/text-file.ts";
import type { DownloadListener } from "../model.ts";
import { cacheFolder, cacheProblem, writeWhole } from "./cache.ts";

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
  const readListing = async (): Promise<z.infer<typeof Listing>> => {
    if (existsSync(listingPath)) return Listing.parse(JSON.parse(readText(listingPath)));
    const body = await buffer(download(`api/models/${repository}`, stallMs));
    try {
      return Listing.parse(JSON.parse(body.toString()));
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
    await writeWhole(path, download(route, stallMs, report));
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

async function* download(
  route: string,
  stallMs: number,
  report?: (done: number, total: number) => void,
): AsyncGenerator<Uint8Array> {
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE = "" } = process.env;
  if (/^(1|on|yes|true)$/i.test(HF_HUB_OFFLINE)) throw new Error("it is not in the cache, and HF_HUB_OFFLINE is set");
  const token = HF_TOKEN?.trim();
  // fetch would quote a malformed header, token and all, in its error.
  if (token && !/^[!-~]+$/.test(token)) throw new Error("HF_TOKEN holds characters that no token has");
  const url = new URL(`${(HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/${route}`);
  if (url.username || url.password) throw new Error("HF_ENDPOINT holds a login. Put the token in HF_TOKEN");

  // Loaded here, since a cached model needs neither.
  const [{ fetch }, { dispatcherFor }] = await Promise.all([import("undici"), import("../network.ts")]);
  const request = new AbortController();
  const stall = setTimeout(() => request.abort(new Error(`nothing arrived for ${stallMs / 1000} s`)), stallMs);
  try {
    // fetch drops the token when a redirect leaves the Hub, as the one to its storage does.
    const headers = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { headers, signal: request.signal, dispatcher: dispatcherFor(url) });
    if (response.status !== 200 || !response.body) {
      const isRefusal = [401, 403, 404].includes(response.status);
      const advice = isRefusal ? ". Check the name, and set HF_TOKEN if the model is private or gated" : "";
      throw new Error(`${url.host} answered ${response.status}${advice}`);
    }
    const total = Number(response.headers.get("content-length"));
    let done = 0;
    for await (const chunk of response.body) {
      stall.refresh();
      done += chunk.length;
      report?.(done, total);
      yield chunk;
    }
  } finally {
    clearTimeout(stall);
    request.abort();
  }
}
