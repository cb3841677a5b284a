import { gaussian, integer, randomStream } from "../../src/numeric/random.ts";

export const DIMENSIONS = 384;
const POINTS_PER_TOPIC = 100;
const NOISE_SHARE = 0.2;

/** Synthetic unit vectors shaped like sentence embeddings: loose topics of unequal spread, and noise. */
export function embeddingLikePoints(count: number): Float32Array[] {
  const random = randomStream("hdbscan", count);
  const direction = (): number[] => Array.from({ length: DIMENSIONS }, () => gaussian(random));
  const topics = Array.from({ length: Math.ceil(count / POINTS_PER_TOPIC) }, () => ({
    centre: direction(),
    spread: 0.7 + 0.8 * random(),
  }));
  return Array.from({ length: count }, () => {
    const { centre, spread } = topics[integer(random, 0, topics.length - 1)]!;
    const pull = random() < NOISE_SHARE ? 0 : 0.7 + 0.6 * random();
    const point = direction().map((value, index) => spread * value + pull * centre[index]!);
    const length = Math.hypot(...point);
    return Float32Array.from(point, (value) => value / length);
  });
}
