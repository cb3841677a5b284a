import { flag } from "./flags.ts";

export const COLUMNS_FLAG = flag(
  "--columns <map>",
  "text",
  "which column holds what, such as question=prompt_text,answer=gold,choices=a+b+c",
);
