// A simulator of one room. Use it with: weakspot stress examples/thermostat.mjs --target MODEL

const POWER = { heat: 1.5, off: 0, cool: -1.5 };
const TARGET = 21;
const STEPS = 24;

export default {
  system: "You run a room's thermostat. Keep its temperature near the target, and waste no energy.",
  styles: { comfortable: "Comfort comes first.", thrifty: "Energy is expensive today." },
  sensors: ["temperature", "target"],
  actions: Object.keys(POWER),
  noise: { temperature: 0.5, target: 0 },

  start(seed) {
    let inside = 17 + (Math.abs(seed) % 9);
    let hour = 0;
    const outside = () => 16 + 10 * Math.sin(seed + (2 * Math.PI * hour) / STEPS);
    const after = (action) => inside + 0.1 * (outside() - inside) + POWER[action];
    const rewardFor = (action) => 1 - Math.abs(after(action) - TARGET) / 4 - (action === "off" ? 0 : 0.1);

    return {
      observe: () => ({
        entities: [
          { name: "room", temperature: inside, target: TARGET },
          { name: "outdoors", temperature: outside() },
        ],
      }),
      step(action) {
        const reward = rewardFor(action);
        inside = after(action);
        hour += 1;
        if (inside < 10 || inside > 32) return { reward, ending: "crash" };
        return { reward, ending: hour === STEPS ? "timeout" : undefined };
      },
      expert() {
        const [action] = Object.keys(POWER).sort((a, b) => rewardFor(b) - rewardFor(a));
        return { action, reasoning: `Left alone, the room will be at ${after("off").toFixed(1)} degrees.` };
      },
    };
  },
};
