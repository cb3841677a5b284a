import "./stress.css";

export { RolloutView } from "./rollout-view.tsx";
export { StressView } from "./stress-view.tsx";
