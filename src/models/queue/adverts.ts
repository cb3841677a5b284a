import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { type Advert, advertSchema, PREFIX, parsed } from "./protocol.ts";

const RENEW_MS = 1000;
const LIFE_MS = 10_000;

const rosterOf = (queue: string): string => `${PREFIX}:${queue}:workers`;

/** Keeps a worker on a queue's roster, also across a restart of Redis. Resolves to the function that takes it off. */
export async function advertise(redis: Redis, queue: string, advert: Advert): Promise<() => Promise<void>> {
  const roster = rosterOf(queue);
  const key = `${roster}:${randomUUID()}`;
  const renew = (): Promise<unknown> =>
    redis.multi().set(key, JSON.stringify(advert), "PX", LIFE_MS).sadd(roster, key).pexpire(roster, LIFE_MS).exec();
  await renew();
  const timer = setInterval(() => redis.status === "ready" && renew().catch(() => {}), RENEW_MS);
  return async () => {
    clearInterval(timer);
    if (redis.status === "ready") await redis.multi().del(key).srem(roster, key).exec();
  };
}

/** One for each live worker. */
export async function advertsOn(redis: Redis, queue: string): Promise<Advert[]> {
  const keys = await redis.smembers(rosterOf(queue));
  const texts = keys.length === 0 ? [] : await redis.mget(keys);
  const expired = keys.filter((_, index) => texts[index] === null);
  if (expired.length > 0) await redis.srem(rosterOf(queue), expired);
  return texts.flatMap((text) => (text && parsed(advertSchema, text)) || []);
}
