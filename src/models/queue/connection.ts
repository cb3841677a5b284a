import { Redis } from "ioredis";
import { InputError, messageOf } from "../../input/input-error.ts";
import { safeQuote } from "../redact.ts";
import { checkRedisUrl, PASSWORD_VARIABLE } from "./address.ts";

/** Counted in ticks, so that time in which this process was busy is not held against Redis. */
const CONNECT_SECONDS = 5;
const RECONNECT_MS = 250;

export function quoteError(error: unknown): string {
  return safeQuote(messageOf(error), process.env[PASSWORD_VARIABLE]);
}

/** The first attempt must succeed. After that the connection comes back by itself, and commands wait for it. */
export async function connect(url: string): Promise<Redis> {
  const { protocol, hostname, port, username, pathname } = new URL(checkRedisUrl(url));
  const redis = new Redis({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: process.env[PASSWORD_VARIABLE] || undefined,
    tls: protocol === "rediss:" ? {} : undefined,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      let seconds = 0;
      timer = setInterval(() => ++seconds >= CONNECT_SECONDS && reject(new Error("no answer")), 1000);
      redis.on("error", reject);
      redis.connect().then(resolve, reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    const cause = quoteError(error) || "no connection";
    const advice = /NOAUTH|WRONGPASS/.test(cause)
      ? `Put its password in the variable ${PASSWORD_VARIABLE}.`
      : "Start redis-server there, or correct the address.";
    throw new InputError(`Redis at ${url} cannot be used (${cause}). ${advice}`);
  } finally {
    clearInterval(timer);
  }
}
