import { diffWordsWithSpace } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { excerpt } from "../../src/report/page/excerpt.ts";

/** Texts further apart than this are shown unmarked: the marks would say nothing, and take long to find. */
const MAX_EDITS = 600;
/** Nor are texts marked that share less than this of the shorter one, since nearly every word would be. */
const LEAST_SHARED = 0.25;
/** A longer stretch that both texts share loses its middle, so that what differs stays in sight. */
const SHARED_LENGTH = 500;

interface DiffProps {
  /** What only the left has is marked in the colour of failure, and what only the right has in that of a pass. */
  left: string;
  right: string;
  leftLabel?: ComponentChildren;
  rightLabel?: ComponentChildren;
  leftFooter?: ComponentChildren;
  rightFooter?: ComponentChildren;
}

interface Stretch {
  text: string;
  isOwn: boolean;
}

/** Each text in stretches. A space between two words that only it has joins them into one stretch. */
function compare(left: string, right: string): Stretch[][] {
  const parts = diffWordsWithSpace(left, right, { maxEditLength: MAX_EDITS }) ?? [];
  const shared = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value.trim())).join("");
  if (shared.length <= LEAST_SHARED * Math.min(left.length, right.length))
    return [left, right].map((text) => [{ text, isOwn: false }]);
  return [parts.filter(({ added }) => !added), parts.filter(({ removed }) => !removed)].map((side) => {
    const differs = (at: number): boolean => !!(side[at]?.added || side[at]?.removed);
    const stretches: Stretch[] = [];
    for (const [at, { value }] of side.entries()) {
      const isOwn = differs(at) || (value === " " && differs(at - 1) && differs(at + 1));
      if (isOwn && stretches.at(-1)?.isOwn) stretches.at(-1)!.text += value;
      else stretches.push({ text: value, isOwn });
    }
    return stretches;
  });
}

export function Diff({ left, right, leftLabel, rightLabel, leftFooter, rightFooter }: DiffProps): JSX.Element {
  const stretches = useMemo(() => compare(left, right), [left, right]);
  const sides = [
    { Mark: "del", label: leftLabel, footer: leftFooter },
    { Mark: "ins", label: rightLabel, footer: rightFooter },
  ] as const;
  return (
    <div class="columns">
      {sides.map(({ Mark, label, footer }, side) => (
        <div key={Mark} class="stack tight">
          {label && <h4>{label}</h4>}
          <pre>
            {stretches[side]!.map(({ text, isOwn }, _, all) =>
              isOwn ? <Mark>{text}</Mark> : all.length > 1 ? excerpt(text, SHARED_LENGTH) : text,
            )}
          </pre>
          {footer}
        </div>
      ))}
    </div>
  );
}
