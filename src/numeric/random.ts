/** A seeded source of numbers in [0, 1). */
export type Random = () => number;

/** 32 well-mixed bits of a text (FNV-1a with MurmurHash3's finaliser). Not for security. */
export function hash32(text: string, salt = 0): number {
  let hash = 0x811c9dc5 ^ salt;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * The stream named by `path`, such as `(seed, "expansion", 12)`. Work that draws from a stream of its own gets the same
 * numbers whatever ran beside it, which is what lets a run be resumed. The generator is sfc32.
 */
export function randomStream(...path: readonly (string | number)[]): Random {
  const name = path.join("\u001f");
  let a = hash32(name, 1);
  let b = hash32(name, 0x9e3779b9);
  let c = hash32(name, 0x7f4a7c15);
  let counter = 1;
  const next: Random = () => {
    const sum = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };
  for (let warmUp = 0; warmUp < 12; warmUp++) next();
  return next;
}

/** A whole number from `min` to `max`, both included. */
export function integer(random: Random, min: number, max: number): number {
  return min + Math.floor(random() * (max - min + 1));
}

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[integer(random, 0, items.length - 1)]!;
}

export function shuffled<Item>(random: Random, items: readonly Item[]): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = integer(random, 0, last);
    [result[last], result[other]] = [result[other]!, result[last]!];
  }
  return result;
}

/** The item with the highest score; ties are broken at random. */
export function pickBest<Item>(random: Random, items: readonly Item[], score: (item: Item) => number): Item {
  const scores = items.map(score);
  const best = scores.reduce((highest, each) => Math.max(highest, each), -Infinity);
  return pick(
    random,
    items.filter((_, index) => scores[index] === best),
  );
}

/** A draw from the standard normal distribution (Box-Muller). */
export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
