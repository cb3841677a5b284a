// Stresses a planner once, and then watches it in a control loop: npx tsx examples/control-loop.ts
import { type Environment, openMonitor, stress } from "weakspot";

const tank: Environment = {
  system: "You keep a tank's level near 5 m.",
  sensors: ["level", "inflow"],
  actions: ["drain", "hold", "fill"],
  start(seed) {
    let [level, steps] = [2 + (seed % 7), 0];
    return {
      observe: () => ({ entities: [{ name: "tank", level, inflow: Math.sin(steps) / 2 }] }),
      expert: () => ({ action: level > 5.5 ? "drain" : level < 4.5 ? "fill" : "hold" }),
      step(action) {
        level += Math.sin(steps++) / 2 + (action === "fill" ? 1 : action === "drain" ? -1 : 0);
        return { reward: -Math.abs(level - 5), ending: steps === 20 ? "timeout" : undefined };
      },
    };
  },
};

// `planted` is synthetic. Name your own model here.
const { run } = await stress({ environment: tank, target: "planted", embedder: "lexical", scenarios: 8, budget: 50 });
const monitor = await openMonitor(run);

for (const level of [4.8, 6.1, 40]) {
  const { alert, novel, strangeReadings } = monitor.assess({ entities: [{ name: "tank", level, inflow: 0.1 }] });
  const doubt = novel ? `unlike anything seen (${strangeReadings})` : alert ? "the planner may waver" : undefined;
  console.log(`level ${level}: ${doubt ? `hand over to the safe controller, ${doubt}` : "ask the planner"}`);
}
