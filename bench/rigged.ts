import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { riggedProbe, WORLDS } from "../test/rigged-generators.ts";

const runs = Number(process.argv[2] ?? 10);
const folder = mkdtempSync(join(tmpdir(), "weakspot-rigged-"));

function seeds(rows: object[]): string {
  const file = join(folder, "seeds.jsonl");
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join("\n"));
  return file;
}

console.log(`Synthetic. Each generator claims that the target fails on "please". ${runs} runs of each strategy.\n`);
console.log('| Generator | "Please" confirmed | Another mode confirmed |\n| --- | --- | --- |');
try {
  for (const [index, [name, world]] of Object.entries(WORLDS).entries()) {
    let blamed = 0;
    const others: string[] = [];
    for (const strategy of ["paper", "coverage"] as const) {
      for (let seed = 0; seed < runs; seed++) {
        const out = join(folder, `${index}-${strategy}-${seed}`);
        const { blamesPlease, confirmed } = await riggedProbe(world, seed, { out, seeds }, { strategy });
        blamed += Number(blamesPlease);
        others.push(...confirmed.flatMap(({ title }) => (/please/i.test(title) ? [] : title)).slice(0, 1));
      }
    }
    const example = others.length > 0 ? `, such as ${others[0]}` : "";
    console.log(`| ${name} | ${blamed} of ${2 * runs} | ${others.length}${example} |`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
