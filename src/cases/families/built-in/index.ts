import type { TaskFamily } from "../family.ts";
import * as arithmetic from "./arithmetic.ts";

export const BUILT_IN_FAMILIES: readonly TaskFamily[] = [arithmetic].flatMap((group) => Object.values(group));
