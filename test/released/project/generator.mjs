export { generator as default } from "./writing.mjs";
