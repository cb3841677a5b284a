import type { Draft } from "../../sources/generator.ts";
import type { Mode } from "../mode.ts";

/** Cases that the search never saw: some with the mode's trait, and controls that lack it. */
export interface Arms<Item = Draft> {
  fresh: Item[];
  controls: Item[];
  /** Where the controls come from, in words. */
  controlsFrom: string;
  /** What to do when there are too few. */
  shortage?: string;
}

/** Makes up to `size` cases for each arm, from the mode's rule or description alone. It asks the target nothing. */
export type MakeArms = (mode: Mode, size: number) => Promise<Arms>;

/** Claims a draft, unless the run already has such a case. */
export type Claim = (draft: Draft) => boolean;
