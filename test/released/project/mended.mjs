export { mendedTarget as default } from "./answers.mjs";
