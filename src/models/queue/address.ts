import { InputError } from "../../input/input-error.ts";

export const PASSWORD_VARIABLE = "WEAKSPOT_REDIS_PASSWORD";

/** An address is stored with its run, so it may hold no secret. No message quotes it, for the same reason. */
export function checkRedisUrl(text: string): string {
  if (/\/\/[^@]*:.*@|\?/.test(text)) {
    throw new InputError(
      `A Redis URL may hold no password and no query. Put the password in the variable ${PASSWORD_VARIABLE}.`,
    );
  }
  if (!/^rediss?:\/\/[^/#\s]+(\/\d*)?$/.test(text) || !URL.canParse(text)) {
    throw new InputError("This is not a Redis URL. Write redis://HOST:PORT, or rediss://HOST:PORT for TLS.");
  }
  return text;
}
