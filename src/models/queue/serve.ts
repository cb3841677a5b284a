import { type Job, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { z } from "zod";
import { ProviderError } from "../provider-error.ts";
import { withoutSecrets } from "../redact.ts";
import { advertise } from "./adverts.ts";
import { quoteError } from "./connection.ts";
import { type Advert, channelOf, envelopeSchema, type Outcome, PREFIX } from "./protocol.ts";

/** A job whose worker has been silent this long goes to another. */
const LOCK_MS = 5000;
/** A job that has taken down more workers than this is given up. */
const MOST_LOST_WORKERS = 10;
/** A coordinator removes what it has read. This is for results that none came back for. */
const KEPT = { age: 7 * 24 * 3600 };

export interface Service<Payload = unknown> {
  queue: string;
  advert: Advert;
  schema: z.ZodType<Payload>;
  /** `isRepeat`: another worker began this job, and was lost. */
  perform(payload: Payload, isRepeat: boolean): Promise<unknown>;
}

/** Takes jobs until the function that it resolves to is called, which waits for the jobs in hand. */
export async function serve(redis: Redis, service: Service): Promise<() => Promise<void>> {
  const worker = new Worker<unknown, Outcome>(service.queue, (job) => outcomeOf(job, service), {
    connection: redis,
    prefix: PREFIX,
    concurrency: service.advert.slots,
    lockDuration: LOCK_MS,
    lockRenewTime: 1000,
    stalledInterval: 1000,
    maxStalledCount: MOST_LOST_WORKERS,
    runRetryDelay: 500,
    removeOnComplete: KEPT,
    removeOnFail: KEPT,
  });
  // A lost connection or lock needs no action here: the job goes back to the queue, or its coordinator sends it again.
  worker.on("error", () => {});
  worker.on("completed", (_, outcome) => {
    if (outcome.sender)
      redis.publish(channelOf(service.queue, outcome.sender), JSON.stringify(outcome)).catch(() => {});
  });
  const withdraw = await advertise(redis, service.queue, service.advert);
  return async () => {
    // Without Redis no result could be handed in, and the wait would not end.
    const gone = new Promise((resolve) => redis.once("close", resolve));
    await Promise.race([worker.close(redis.status !== "ready"), gone]);
    await Promise.race([withdraw(), gone]);
  };
}

/** An error is a result like any other, so that BullMQ neither repeats the job nor stores a stack trace. */
async function outcomeOf(job: Job<unknown>, service: Service): Promise<Outcome> {
  const envelope = envelopeSchema.safeParse(job.data).data;
  const about = { id: job.id!, sender: envelope?.sender };
  const payload = service.schema.safeParse(envelope?.payload);
  if (!payload.success) {
    const message = "A worker was sent a job that it cannot read. Run one version of Weakspot on every machine.";
    return { ...about, error: { kind: "bad-request", message } };
  }
  try {
    return { ...about, value: await service.perform(payload.data, job.attemptsStarted > 1) };
  } catch (error) {
    if (!(error instanceof ProviderError)) return { ...about, error: { kind: "crashed", message: quoteError(error) } };
    return { ...about, error: { kind: error.kind, message: withoutSecrets(error.message), details: error.details } };
  }
}
