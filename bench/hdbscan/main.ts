import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { adjustedRandIndex } from "../../conformance/adjusted-rand-index.ts";
import { NOISE } from "../../src/numeric/hdbscan/select-clusters.ts";
import { DIMENSIONS, embeddingLikePoints } from "./points.ts";

interface Timing {
  seconds: number;
  labels: number[];
}

const PYTHON = process.env.WEAKSPOT_PYTHON ?? "python3";
const PEER = fileURLToPath(new URL("peer.py", import.meta.url));
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
const SETTINGS = { minClusterSize: 15, minSamples: 5 };

const { values } = parseArgs({ options: { points: { type: "string", default: "10000" } } });
const points = embeddingLikePoints(Number(values.points));

function timePeer(algorithm: string): Timing & { name: string } {
  const numbers = [DIMENSIONS, SETTINGS.minClusterSize, SETTINGS.minSamples].map(String);
  const output = execFileSync(PYTHON, ["-B", PEER, algorithm, ...numbers], {
    input: Buffer.concat(points.map((point) => new Uint8Array(point.buffer))),
    env: { ...process.env, ...ONE_THREAD },
    encoding: "utf8",
  });
  const { version, seconds, labels } = JSON.parse(output) as Timing & { version: string };
  return { name: `scikit-learn ${version}, \`${algorithm}\``, seconds, labels };
}

/** The import is timed too, as it assembles the kernel. */
async function timeOurs(): Promise<Timing> {
  const start = process.cpuUsage();
  const { hdbscan } = await import("../../src/numeric/hdbscan/hdbscan.ts");
  const { labels } = hdbscan(points, SETTINGS);
  const { user, system } = process.cpuUsage(start);
  return { seconds: (user + system) / 1e6, labels };
}

const peers = ["auto", "brute"].map(timePeer);
const ours = await timeOurs();

console.log(
  `| ${points.length} × ${DIMENSIONS} | CPU seconds | Ours ÷ this | Clusters | Noise points | ARI with ours |`,
);
console.log("| --- | --- | --- | --- | --- | --- |");
for (const { name, seconds, labels } of [{ name: "Weakspot", ...ours }, ...peers]) {
  const clustered = labels.filter((label) => label !== NOISE);
  const cells = [
    name,
    seconds.toFixed(1),
    (ours.seconds / seconds).toFixed(3),
    new Set(clustered).size,
    labels.length - clustered.length,
    adjustedRandIndex(ours.labels, labels).toFixed(4),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
console.log(`\nPeak memory of our process: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
