import type { Dispatcher } from "undici";
import { dispatcherFor } from "../network.ts";
import { connectionError, notAReply, statusError } from "./failures.ts";
import { merged, parseObject } from "./json.ts";
import type { Service } from "./service.ts";

export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: object;
  /** Adds up a body that came as a stream of events. */
  readEvents?(text: string): object | undefined;
  signal?: AbortSignal;
}

/**
 * Every request to a service goes through here, gets the role's headers and body fields, and fails with a `ProviderError`.
 * Redirects are not followed, so a key reaches only the address it was set for.
 */
export async function postJson<Body extends object>(service: Service, post: Post): Promise<Body> {
  const { url, signal } = post;
  const body = JSON.stringify(merged(post.body, service.settings.body));
  let response: Dispatcher.ResponseData;
  let text: string;
  try {
    response = await dispatcherFor(url).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: "POST",
      headers: { "user-agent": "weakspot", ...post.headers, "content-type": "application/json", ...service.headers },
      body,
      signal,
    });
    text = await response.body.text();
  } catch (error) {
    signal?.throwIfAborted();
    throw connectionError(service, error);
  }
  if (response.statusCode >= 300) throw statusError(service, response.statusCode, text, response.headers);
  const parsed = parseObject(text) ?? post.readEvents?.(text);
  if (parsed === undefined) throw notAReply(service, text);
  return parsed as Body;
}
