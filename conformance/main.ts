import { resolve } from "node:path";
import { InputError } from "../src/input/input-error.ts";
import { checkFolder } from "./check-folder.ts";
import { crowdSubject } from "./crowd.ts";
import { hdbscanSubject } from "./hdbscan.ts";
import { highwaySubject } from "./highway.ts";
import { landerSubject } from "./lander.ts";

const SUBJECTS = [hdbscanSubject, highwaySubject, crowdSubject, landerSubject];

try {
  const [folder, ...rest] = process.argv.slice(2);
  if (folder === undefined || rest.length > 0) throw new InputError("Name one folder: npm run conformance -- DIR");
  process.exitCode = (await checkFolder(resolve(folder), SUBJECTS, console.log)) ? 0 : 1;
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
