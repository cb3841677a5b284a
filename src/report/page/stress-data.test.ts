import { expect, test } from "vitest";
import { runFolder } from "../../../test/runs.ts";
import { rollout } from "../../api/rollout.ts";
import { stress } from "../../api/stress.ts";
import type { Message } from "../../models/model.ts";
import { digest } from "../../runs/digest.ts";
import { readRun } from "../../runs/run-store.ts";
import { rolloutPageData, stressPageData } from "./stress-data.ts";

const FORKLIFT = { environment: "examples/forklift.yaml", embedder: "lexical", budget: 80 };
const pageOf = async (options: object) =>
  readRun((await stress({ ...FORKLIFT, target: "planted", out: runFolder(), ...options })).run, stressPageData);
const signature = (messages: Message[]) => digest(JSON.stringify(messages.map(({ role, content }) => [role, content])));

test("each prompt is the very one that its reply answered, noise and order included", async () => {
  // It wavers under noise, so that noisy states are among the worst and keep several samples.
  const target = ({ messages }: { messages: Message[] }) => {
    const isNoisy = /\.\d[1-46-9]/.test(messages.at(-1)!.content);
    const signed = signature(messages);
    return `${signed}\nAction: ${isNoisy && signed < "8" ? "forward" : "stop"}`;
  };
  const { scenarios } = await pageOf({ target, seed: 7 });
  for (const { states, texts } of scenarios) {
    const spelled = (prompt) => prompt.map(({ role, text }) => ({ role, content: texts[text] }));
    for (const { prompt, replies } of states.flatMap(({ exchanges }) => exchanges)) {
      expect(texts[replies[0]!]).toBe(target({ messages: spelled(prompt) }));
    }
    for (const { perturbations, clean } of states) {
      const calm = states.find((other) => other.perturbations.join() === perturbations[0]);
      expect(clean).toEqual(calm!.exchanges[0]!.prompt);
    }
    const noisy = states.find((each) => each.perturbations.includes("noise") && each.exchanges.length > 1)!;
    expect(noisy.exchanges[0]!.prompt).not.toEqual(noisy.exchanges[1]!.prompt);
  }
  expect(scenarios).toHaveLength(2);
});

test("scenarios come worst first, and in a full search each state hangs from one with a perturbation fewer", async () => {
  const data = await pageOf({ strategy: "exhaustive", budget: 150 });
  expect(JSON.parse(JSON.stringify(data))).toEqual(data);
  expect(data.scenarios[0]!.severity).toBeGreaterThanOrEqual(data.scenarios[1]!.severity!);
  const { states } = data.scenarios[0]!;
  expect(states).toHaveLength(30);
  for (const { parent, perturbations } of states) {
    const inherited = parent === null ? [] : states[parent]!.perturbations;
    expect(perturbations).toEqual(expect.arrayContaining([...inherited]));
    expect(perturbations).toHaveLength(inherited.length + 1);
  }
});

test("long replies keep their end, and cannot make the page grow without bound", async () => {
  let calls = 0;
  const target = () => `${calls++} ${"x".repeat(20_000)}\nAction: stop`;
  const [scenario] = (await pageOf({ target, budget: 300 })).scenarios;
  const { texts, states } = scenario!;
  expect(texts.join("").length).toBeLessThan(210_000);
  expect(texts[states[0]!.exchanges[0]!.replies[0]!]).toMatch(/left out\]\nx+\nAction: stop$/);
  expect(states.at(-1)!.exchanges).toEqual([]);
});

test("a replay has every step's scene, and its rewards add up to the episode's return", async () => {
  const { run } = await rollout({ environment: "lander", target: "expert", maxSteps: 8, out: runFolder() });
  const { replays } = readRun(run, rolloutPageData);
  expect(replays).toHaveLength(5);
  for (const { frames, return: total } of replays) {
    expect(frames.map(({ step }) => step)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect(frames.at(-1)).toMatchObject({ scene: { kind: "lander" }, return: total });
  }
});
