import { diffWordsWithSpace } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { excerpt } from "../../src/report/page/excerpt.ts";

/** Texts further apart than this are shown unmarked: the marks would say nothing, and take long to find. */
const MAX_EDITS = 600;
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

export function Diff({ left, right, leftLabel, rightLabel, leftFooter, rightFooter }: DiffProps): JSX.Element {
  const parts = useMemo(() => diffWordsWithSpace(left, right, { maxEditLength: MAX_EDITS }), [left, right]);
  return (
    <div class="columns">
      <div class="stack tight">
        {leftLabel && <h4>{leftLabel}</h4>}
        <pre>
          {parts
            ?.filter(({ added }) => !added)
            .map(({ removed, value }) => (removed ? <del>{value}</del> : excerpt(value, SHARED_LENGTH))) ?? left}
        </pre>
        {leftFooter}
      </div>
      <div class="stack tight">
        {rightLabel && <h4>{rightLabel}</h4>}
        <pre>
          {parts
            ?.filter(({ removed }) => !removed)
            .map(({ added, value }) => (added ? <ins>{value}</ins> : excerpt(value, SHARED_LENGTH))) ?? right}
        </pre>
        {rightFooter}
      </div>
    </div>
  );
}
