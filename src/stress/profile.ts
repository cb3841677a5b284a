import { type Action, type ActionSpace, isVectorSpace, type Situation } from "../environments/environment.ts";
import { validActions } from "./decide.ts";
import { type Effect, effectsOf } from "./effects.ts";
import type { Measurements } from "./measurements.ts";
import { countsOf, isUncertain, shannonEntropy, uncertainty } from "./scores.ts";
import type { State } from "./space.ts";

/** Appendix E.3 judges a scenario by its five most desirable states. */
const SAFEST_USED = 5;
/** A search for bad states may visit few safe ones. So a safe state must also lie this near the best of their range. */
const SAFE_SHARE = 0.2;
/** The alert is raised when actions agree less than four to one. */
const ALERT_ENTROPY = shannonEntropy([4, 1]);
const ROUNDING = 1e-9;

/** What a stress run learned about one scenario, as far as steering and monitoring need it. */
export interface ScenarioProfile extends Situation {
  id: string;
  worst: State;
  /** The best state first. */
  safest: State[];
  /** The uncertainty of the safest states' actions taken together. */
  risk: number;
  alert: boolean;
}

function raisesAlert(actions: readonly Action[], space: ActionSpace): boolean {
  if (isVectorSpace(space)) return isUncertain(actions, space);
  return shannonEntropy(countsOf(actions)) > ALERT_ENTROPY + ROUNDING;
}

/**
 * Ranks states by their perturbations' effects, here and over all scenarios. The lowest raw scores are partly luck, and
 * would make every scenario look certain.
 */
function expectedSafest(measured: Measurements, effects: readonly Effect[]): State[] {
  // The interval's upper end, so that a perturbation is taken only when it is known to help.
  const risks = effects.map(({ perturbation, score }) => ({
    perturbation,
    risk: score?.interval?.[1] ?? score?.estimate ?? 0,
  }));
  const expected = (state: State): number =>
    risks.reduce((sum, { perturbation, risk }) => sum + (state.includes(perturbation) ? risk : 0), 0);
  const ranked = measured.safestFirst().sort((a, b) => expected(a) - expected(b));
  const [best, worst] = [ranked[0] ?? [], ranked.at(-1) ?? []].map(expected) as [number, number];
  return ranked.filter((state) => expected(state) <= best + SAFE_SHARE * (worst - best));
}

/** Scenarios with no scored state are left out. */
export function profilesOf(scenarios: readonly Measurements[]): ScenarioProfile[] {
  const overall = effectsOf(scenarios);
  return scenarios.flatMap((measured) => {
    const safest = expectedSafest(measured, [...overall, ...effectsOf([measured])]).slice(0, SAFEST_USED);
    if (safest.length === 0) return [];
    const { id, entities } = measured.scenario;
    const pooled = safest.flatMap((state) => validActions(measured.samplesOf(state)));
    const worst = measured.worst?.[0] ?? measured.worstFirst()[0]!;
    const risk = uncertainty(pooled, measured.actions) ?? 0;
    return [{ id, entities, worst, safest, risk, alert: raisesAlert(pooled, measured.actions) }];
  });
}
