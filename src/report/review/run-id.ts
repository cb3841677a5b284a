import type { RunStore } from "../../runs/run-store.ts";

/** Tells a run from another that is later served at the same address, or put in the same folder. A resume keeps it. */
export function runIdOf({ header }: RunStore): string {
  return `${header.kind} ${header.createdAt}`;
}
