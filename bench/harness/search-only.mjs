// Runs a probe, and exits after the search's last case, so that grouping is not measured.
import { probe } from "../../dist/index.js";

const options = JSON.parse(process.argv[2]);
let before;
await probe({
  ...options,
  onProgress({ stage, done }) {
    if (stage !== "search") return;
    before ??= process.cpuUsage();
    if (done < options.budget) return;
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1e6);
    process.exit();
  },
});
throw new Error("The search ended before its budget was spent.");
