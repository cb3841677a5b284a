import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { falseFailures } from "../test/scripted-arithmetic.ts";

const folder = mkdtempSync(join(tmpdir(), "weakspot-bench-"));
const seeds = join(folder, "sums.csv");
writeFileSync(
  seeds,
  `question,answer\n${Array.from({ length: 40 }, (_, n) => `What is ${n} + 4?,${n + 4}`).join("\n")}`,
);

const variants = {
  "no second solve": { trustReferences: true },
  "second solve": {},
  "a solver that repeats half of the mistakes": { repeats: 0.5 },
};
console.log("Synthetic: a scripted generator gets 10% of its references wrong.");
for (const [name, variant] of Object.entries(variants)) {
  const result = await falseFailures({ seeds, out: join(folder, name), budget: 2000, ...variant });
  const share = ((100 * result.false) / result.failures).toFixed(1);
  console.log(
    `${name}: ${result.false} of ${result.failures} failures are false (${share}%), ${result.disputed} disputed`,
  );
}
rmSync(folder, { recursive: true });
