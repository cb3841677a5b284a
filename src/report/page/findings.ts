import type { RunStore } from "../../runs/run-store.ts";
import type { GateSummary } from "../gate/gate-summary.ts";
import { type ModeSummary, type ProbeSummary, summariseProbe } from "../probe-summary.ts";
import { type RunOverview, runOverview } from "../run-overview.ts";
import type { rolloutPageData, stressPageData } from "./stress-data.ts";

export interface RunName {
  folder: string;
  /** The command that made it. */
  kind: string;
  target: string;
}

export type PageMode = Omit<ModeSummary, "cases" | "rule"> & { size: number };
export type CaseFindings = Omit<ProbeSummary, "modes"> & { modes: PageMode[] };

/** What a run's page opens on. Which parts it has depends on the kind of run. */
export interface Findings {
  overview: RunOverview;
  cases?: CaseFindings;
  gate?: Pick<GateSummary, "kind" | "source" | "findings" | "gate">;
  stress?: ReturnType<typeof stressPageData>;
  rollout?: ReturnType<typeof rolloutPageData>;
}

export function nameOf({ folder, header }: RunStore): RunName {
  return { folder, kind: header.kind, target: (header.settings as { target?: string }).target ?? "" };
}

export async function findingsOf(store: RunStore): Promise<Findings> {
  const { kind } = store.header;
  if (kind === "stress" || kind === "rollout") {
    const { stressPageData, rolloutPageData } = await import("./stress-data.ts");
    const part = kind === "stress" ? { stress: stressPageData(store) } : { rollout: rolloutPageData(store) };
    return { overview: runOverview(store), ...part };
  }
  if (kind === "replay") return { overview: runOverview(store), gate: await gateOf(store) };
  const { modes, ...summary } = summariseProbe(store);
  return {
    overview: summary,
    cases: { ...summary, modes: modes.map(({ cases, rule, ...mode }) => ({ ...mode, size: cases.length })) },
    gate: kind === "gate" ? await gateOf(store) : undefined,
  };
}

async function gateOf(store: RunStore): Promise<Findings["gate"]> {
  const { summariseModeGate, summariseReplay } = await import("../gate/gate-summary.ts");
  const { kind, source, findings, gate } = (store.header.kind === "gate" ? summariseModeGate : summariseReplay)(store);
  return { kind, source, findings, gate };
}
