import type { WithinTasks } from "../core/mode.ts";
import type { Rows } from "../numeric/rows.ts";
import { normalTail } from "../numeric/statistics.ts";
import type { Observations } from "./observations.ts";

/** With so many tasks to compare in, a behaviour that mattered would show. */
const ENOUGH_TASKS = 12;
const LEVEL = 0.05;

/**
 * Sets the failed trials of each task against its passed ones, by the test of Cochran, Mantel and Haenszel. It counts the tasks
 * that have both, and a trial among `rows`. What only marks a hard task does not show here.
 */
export function withinTasks({ values, groups }: Observations, rows: Rows): WithinTasks | undefined {
  if (!groups) return undefined;
  const tasks = new Map(Array.from(rows, (row) => [groups[row]!, { trials: 0, failed: 0, did: 0, both: 0 }]));
  const did = new Set(rows);
  for (const [row, value] of values.entries()) {
    const task = tasks.get(groups[row]!);
    if (!task) continue;
    task.trials++;
    task.failed += value;
    task.did += Number(did.has(row));
    task.both += value * Number(did.has(row));
  }
  const mixed = [...tasks.values()].filter(({ trials, failed }) => failed > 0 && failed < trials);
  if (mixed.length === 0) return undefined;
  const sum = (of: (task: (typeof mixed)[number]) => number): number =>
    mixed.reduce((total, task) => total + of(task), 0);
  const excess = sum(({ trials, failed, did, both }) => both - (failed * did) / trials);
  const variance = sum(({ trials: n, failed, did }) => (failed * (n - failed) * did * (n - did)) / (n * n * (n - 1)));
  const isBeyondChance = (amount: number): boolean => normalTail(amount / Math.sqrt(variance)) <= LEVEL;
  const holds = variance > 0 && isBeyondChance(excess);
  const failedInside = rows.reduce((total, row) => total + values[row]!, 0);
  const failedOutside = values.reduce((total, value) => total + value, 0) - failedInside;
  const gap = failedInside / rows.length - failedOutside / (values.length - rows.length);
  // A test that shows nothing may only be weak. It must also fall short of what the gap across tasks foretells.
  const foretold = sum(({ trials, did }) => (gap * did * (trials - did)) / trials);
  const vanishes = mixed.length >= ENOUGH_TASKS && (variance === 0 || isBeyondChance(foretold - excess));
  return {
    tasks: mixed.length,
    failed: { did: sum(({ both }) => both), of: sum(({ failed }) => failed) },
    passed: { did: sum(({ did, both }) => did - both), of: sum(({ trials, failed }) => trials - failed) },
    verdict: holds ? "holds" : vanishes ? "vanishes" : "too-few",
  };
}
