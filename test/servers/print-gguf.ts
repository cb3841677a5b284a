import { ggufOf } from "./gguf.ts";

console.log(await ggufOf(process.argv[2]!));
