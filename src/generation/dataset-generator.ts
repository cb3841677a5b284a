import { type Case, fullQuestion } from "../cases/case.ts";
import type { Embed } from "../models/recorded-embedder.ts";
import { randomStream, shuffled } from "../numeric/random.ts";
import { squaredDistance } from "../numeric/vectors.ts";
import type { CaseGenerator, Slot } from "./generator.ts";
import { medoidFinder } from "./medoids.ts";
import { changeRewording, reword, rewordingOf } from "./rewording.ts";

const REWORDING_ATTEMPTS = 12;

/** Rows are chosen from a shortlist that grows with the run, so that a large dataset is not embedded whole. */
const shortlistLength = (explored: number): number => Math.min(512, 48 + explored);

export interface DatasetSettings {
  embed: Embed;
  seed: number;
  /** Whether words of ours may be put around this row's question without changing what is asked. */
  mayAddWords(row: Case): boolean;
}

export function datasetGenerator(rows: readonly Case[], { embed, seed, mayAddWords }: DatasetSettings): CaseGenerator {
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const unused = new Set(shuffled(randomStream(seed, "rows"), rows));
  const medoidsOf = medoidFinder(embed, seed);

  function nextUnused(slot: Slot, count: number): Case[] {
    const found: Case[] = [];
    for (const row of unused) {
      if (found.length === count) break;
      if (slot.isNew(row)) found.push(row);
      else unused.delete(row);
    }
    return found;
  }

  async function offerBest(slot: Slot, score: (vector: Float32Array) => number): Promise<void> {
    const shortlist = nextUnused(slot, shortlistLength(slot.explored.length));
    const vectors = await embed(shortlist.map(fullQuestion));
    shortlist
      .map((row, index) => ({ row, score: score(vectors[index]!) }))
      .sort((a, b) => b.score - a.score)
      .some(({ row }) => slot.offer(row));
  }

  function offerRewording(slot: Slot, parent: Case): boolean {
    const from = rowsById.has(parent.id) ? { row: parent.id } : rewordingOf(parent)!;
    const row = rowsById.get(from.row)!;
    for (let attempt = 0; attempt < REWORDING_ATTEMPTS; attempt++) {
      const rewording = changeRewording(row, from, mayAddWords(row), slot.random);
      if (rewording && slot.offer(reword(row, rewording))) return true;
    }
    return false;
  }

  return {
    async sample(slot) {
      nextUnused(slot, 1).some(slot.offer);
    },
    async macro(slot) {
      const medoids = await medoidsOf(slot.explored);
      await offerBest(slot, (vector) => Math.min(...medoids.map((medoid) => squaredDistance(vector, medoid.vector))));
    },
    async micro(slot, parent) {
      if (offerRewording(slot, parent)) return;
      // With no safe rewording left, the closest variant is the most similar unused row.
      const [parentVector] = await embed([fullQuestion(parent)]);
      await offerBest(slot, (vector) => -squaredDistance(vector, parentVector!));
    },
  };
}
