import { type Cluster, condense } from "./condensed-tree.ts";
import type { SpanningTree } from "./spanning-tree.ts";

export const NOISE = -1;

export interface SelectionOptions {
  minClusterSize: number;
  /** `eom` (excess of mass, the default) takes the most stable clusters, and `leaf` the finest. */
  selection?: "eom" | "leaf";
  /** Lets `eom` take the root. As in scikit-learn, only its densest points are then labelled. */
  allowSingleCluster?: boolean;
}

export interface Clustering {
  /** One per point: a cluster's number from 0 up, or -1 for noise. */
  labels: number[];
  /** How firmly each point belongs to its cluster, from 0 to 1; 0 for noise. */
  probabilities: number[];
}

export function selectClusters(tree: SpanningTree, options: SelectionOptions): Clustering {
  const { minClusterSize, selection = "eom", allowSingleCluster = false } = options;
  if (!Number.isInteger(minClusterSize) || minClusterSize < 2) {
    throw new RangeError(`minClusterSize must be a whole number of 2 or more, not ${minClusterSize}.`);
  }
  const { clusters, exits } = condense(tree, minClusterSize);
  const isCandidate = selection === "eom" ? outlastsChildren(clusters) : clusters.map((c) => c.children.length === 0);
  isCandidate[0] &&= allowSingleCluster && selection === "eom";

  // The highest candidate on each branch takes everything below it.
  const selected: Cluster[] = [];
  const clusterLabels: number[] = [];
  clusters.forEach((cluster, index) => {
    const inherited = clusterLabels[cluster.parent] ?? NOISE;
    clusterLabels.push(inherited === NOISE && isCandidate[index] ? selected.push(cluster) - 1 : inherited);
  });

  const leastDensity = isCandidate[0] ? clusters[0]!.deathDensity : 0;
  const labels = exits.map(({ cluster, density }) => (density >= leastDensity ? clusterLabels[cluster]! : NOISE));
  const probabilities = exits.map(({ density }, point) => {
    const cluster = selected[labels[point]!];
    if (!cluster) return 0;
    return density >= cluster.deathDensity ? 1 : density / cluster.deathDensity;
  });
  return { labels, probabilities };
}

/** For each cluster, whether it is at least as stable as the best choice among its descendants. */
function outlastsChildren(clusters: readonly Cluster[]): boolean[] {
  const best = clusters.map((cluster) => cluster.stability);
  for (let index = clusters.length - 1; index >= 0; index--) {
    const below = clusters[index]!.children.reduce((sum, child) => sum + best[child]!, 0);
    best[index] = Math.max(best[index]!, below);
  }
  return clusters.map((cluster, index) => cluster.stability === best[index]);
}
