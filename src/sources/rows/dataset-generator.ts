import { type Case, fullQuestion } from "../../cases/case.ts";
import type { Embed } from "../../models/recorded-embedder.ts";
import { randomStream, shuffled } from "../../numeric/random.ts";
import { centroid, squaredDistance } from "../../numeric/vectors.ts";
import type { CaseGenerator, Slot } from "../generator.ts";
import { medoidFinder } from "../medoids.ts";
import { changeRewording, reword, rewordingOf } from "./rewording.ts";

const REWORDING_ATTEMPTS = 12;

/** Rows are chosen from a shortlist, so that a large dataset is not embedded whole. */
const LONGEST_SHORTLIST = 1024;
const REMOTE_SHORTLIST = 24;
const REMEMBERED = 100;
const PASS_WEIGHT = 0.5;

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

  async function offerBest(slot: Slot, score: (vector: Float32Array) => number, shortlist: Case[]): Promise<void> {
    const vectors = await embed(shortlist.map(fullQuestion));
    shortlist
      .map((row, index) => ({ row, score: score(vectors[index]!) }))
      .sort((a, b) => b.score - a.score)
      .some(({ row }) => slot.offer(row));
  }

  /** What the failures share with the passes, such as a sentence's frame, is not what makes them fail. */
  async function offerSimilar(slot: Slot, parent: Case): Promise<void> {
    const { failures = [parent.id], passes = [] } = slot.near ?? {};
    const centreOf = async (ids: string[]): Promise<Float32Array> =>
      centroid(await embed(ids.map((id) => fullQuestion(slot.graded(id).case))));
    const [like, unlike] = [await centreOf(failures), await centreOf(passes)];
    const aim = like.map((value, index) => value - PASS_WEIGHT * (unlike[index] ?? 0));
    await offerBest(slot, (vector) => -squaredDistance(vector, aim), nextUnused(slot, LONGEST_SHORTLIST));
  }

  /** Of the next few rows, the one farthest from the latest cases, and farther still from the regions to avoid. */
  async function offerRemote(slot: Slot, avoid: readonly string[]): Promise<void> {
    const known = await embed(
      [...avoid.map((id) => slot.graded(id).case), ...slot.explored.slice(-REMEMBERED)].map(fullQuestion),
    );
    const remoteness = (vector: Float32Array): number =>
      Math.min(...known.map((other, index) => squaredDistance(vector, other) / (index < avoid.length ? 2 : 1)));
    // Chance keeps rows that lost earlier comparisons from filling the shortlist.
    const shortlist = shuffled(slot.random, nextUnused(slot, LONGEST_SHORTLIST)).slice(0, REMOTE_SHORTLIST);
    await offerBest(slot, remoteness, shortlist);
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
      if (slot.avoid) return offerRemote(slot, slot.avoid);
      const medoids = await medoidsOf(slot.explored);
      const remoteness = (vector: Float32Array): number =>
        Math.min(...medoids.map((each) => squaredDistance(vector, each.vector)));
      await offerBest(slot, remoteness, nextUnused(slot, Math.min(LONGEST_SHORTLIST / 2, 48 + slot.explored.length)));
    },
    async micro(slot, parent) {
      // With no safe rewording left, the closest variant is the most similar unused row.
      if (slot.near || !offerRewording(slot, parent)) await offerSimilar(slot, parent);
    },
    // A dataset cannot make a question harder, only offer one like it.
    harder: offerSimilar,
  };
}
