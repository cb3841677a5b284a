import type { JSX } from "preact";
import type { PageMode } from "../../src/report/page/findings.ts";
import { Card, viewHref } from "../ui/index.ts";
import { Contrast, Evidence, TestLine } from "./evidence.tsx";
import { ModeFacts } from "./mode-facts.tsx";

/** A longer list leaves its examples to each mode's own view, so that it can be scanned. */
const MOST_IN_FULL = 6;
const ERRORS_IN_FULL = 3;

const BARS = "Bars show failure rates with 95% intervals.";
const GROUPS = [
  {
    status: "confirmed",
    title: "Confirmed modes",
    note: `Each is a kind of case that fails more than others, strongest first. Its fresh cases, which played no part in finding it, failed more than controls from outside it, at a false discovery rate of 5%. ${BARS} Modes may overlap.`,
  },
  {
    status: "rejected",
    title: "Rejected candidates",
    note: `Their fresh cases did not clearly fail more than controls, or did so only because they also lie in another candidate. ${BARS}`,
  },
  {
    status: "untested",
    title: "Untested candidates",
    note: "These were not tested on fresh cases, so they may be due to chance.",
  },
] as const;

export function ModeLists({ modes }: { modes: PageMode[] }): JSX.Element {
  return (
    <>
      {GROUPS.map(({ status, title, note }) => {
        const group = modes.filter((mode) => mode.status === status);
        const inFull = status === "confirmed" && group.length <= MOST_IN_FULL;
        return (
          group.length > 0 && (
            <Card key={status} title={title} note={note}>
              <ol class="mode-list">
                {group.map((mode, index) => (
                  <ModeItem key={mode.id} mode={mode} rank={index + 1} inFull={inFull} />
                ))}
              </ol>
            </Card>
          )
        );
      })}
    </>
  );
}

function ModeItem({ mode, rank, inFull }: { mode: PageMode; rank: number; inFull: boolean }): JSX.Element {
  return (
    <li class={`stack ${mode.status} ${inFull ? "in-full" : ""}`}>
      <div class="columns mode-head">
        <div>
          <h3>
            {mode.status === "confirmed" && `${rank}. `}
            <a href={viewHref("mode", { id: mode.id })}>{mode.title}</a>
          </h3>
          <ModeFacts mode={mode} errorsShown={inFull ? ERRORS_IN_FULL : 1} />
        </div>
        <div class="stack tight">
          <Evidence mode={mode} />
          {inFull && <TestLine mode={mode} />}
        </div>
      </div>
      {inFull && <Contrast mode={mode} />}
    </li>
  );
}
