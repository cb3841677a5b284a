import { createHash } from "node:crypto";

const fractionOf = (text) => createHash("sha256").update(text).digest().readUInt32BE() / 2 ** 32;

/** Background noise: true for one input in fifty, and always for the same ones. */
export const slips = (input) => fractionOf(input) < 0.02;

/** Random draws that depend on the seed alone. */
export function seeded(seed) {
  let draws = 0;
  const next = () => fractionOf(`${seed}:${draws++}`);
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  const several = (items, count) => {
    const left = [...items];
    return Array.from({ length: count }, () => left.splice(between(0, left.length - 1), 1)[0]);
  };
  return { between, pick, several, chance: (share) => next() < share };
}

/** Rows with distinct questions, and apart from them the truth: which bugs each row's id runs into. */
export function dataset(name, writeRow, seed = 0) {
  const random = seeded(`${name}:${seed}`);
  const rows = new Map();
  const truth = new Map();
  while (rows.size < 600) {
    const { row, bugs } = writeRow(random);
    if (rows.has(row.question)) continue;
    const id = `${name}-${rows.size + 1}`;
    rows.set(row.question, { id, ...row });
    truth.set(
      id,
      Object.keys(bugs).filter((bug) => bugs[bug]),
    );
  }
  return { rows: [...rows.values()], truth };
}
