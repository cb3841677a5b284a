import type { MiddlewareHandler } from "hono";

/** Any port, so that a tunnel works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/**
 * Any site that the user has open can send requests to loopback. The Host check stops one that points its own name
 * here, and the others stop one that calls across origins.
 */
export const onlyOwnPage: MiddlewareHandler = async (context, next) => {
  const { host = "", origin, "sec-fetch-site": site } = context.req.header();
  const isForeign =
    (origin !== undefined && origin !== `http://${host}`) || (site === "cross-site" && context.req.path !== "/");
  if (!LOOPBACK_HOST.test(host) || isForeign) {
    return context.json({ error: "Only this server's own page may call it. Open the address that it printed." }, 403);
  }
  context.header("Cache-Control", "no-store");
  await next();
};
