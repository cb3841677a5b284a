import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { isLoopback } from "./loopback.ts";

/** Callers own their timeouts. Left alone, undici gives up on a slow reply after 300 s. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
const direct = new Agent(PATIENT);
let proxied: Dispatcher | undefined;

/** Honours the usual proxy variables, except for this machine's own addresses. */
export function dispatcherFor(url: URL): Dispatcher {
  if (isLoopback(url)) return direct;
  proxied ??= new EnvHttpProxyAgent(PATIENT);
  return proxied;
}
