export { weakTarget as default } from "./answers.mjs";
