import type { JSX } from "preact";
import { totalOf } from "../../src/report/outcome-counts.ts";
import type { CaseFindings, PageMode } from "../../src/report/page/findings.ts";
import { dollars } from "../shell/cost.tsx";
import { Banner, Card, count, percent, plural, Stat, viewHref } from "../ui/index.ts";
import { Contrast, Evidence, ExampleBlock, TestLine } from "./evidence.tsx";

const BARS = "Bars show failure rates with 95% intervals.";
const GROUPS = [
  {
    status: "confirmed",
    title: "Confirmed modes",
    note: `Strongest first. Each predicted fresh cases, at a false discovery rate of 5%. ${BARS}`,
  },
  {
    status: "rejected",
    title: "Rejected candidates",
    note: `At a false discovery rate of 5%, fresh cases were not shown to fail more than controls. ${BARS}`,
  },
  { status: "untested", title: "Untested candidates", note: "Groups of failures that are only leads so far." },
] as const;

export function Overview({ findings }: { findings: CaseFindings }): JSX.Element {
  const { command, modes, otherFailures, counts, undecided, gate } = findings;
  return (
    <>
      <Figures findings={findings} />
      {gate && (
        <Banner tone={gate.result === "passed" ? "pass" : "fail"}>
          <strong>Gate {gate.result}.</strong> The limit is an error rate of {percent(gate.maxErrorRate)}.
        </Banner>
      )}
      {command === "probe" && !modes.some(({ status }) => status === "confirmed") && (
        <Banner tone="accent">{whyNoMode(findings)}</Banner>
      )}
      {GROUPS.map(({ status, title, note }) => {
        const group = modes.filter((mode) => mode.status === status);
        return (
          group.length > 0 && (
            <Card key={status} title={title} note={note}>
              <ol class="mode-list">
                {group.map((mode, index) => (
                  <ModeItem key={mode.id} mode={mode} rank={index + 1} />
                ))}
              </ol>
            </Card>
          )
        );
      })}
      {otherFailures.length > 0 && (
        <Card title={modes.length > 0 ? "Some failures in no mode" : "First failures"}>
          <div class="columns">
            {otherFailures.slice(0, 2).map((example) => (
              <ExampleBlock key={example.id} label="Failure" example={example} />
            ))}
          </div>
          <a href={viewHref("cases", { outcome: "failed" })}>See the run's {plural(counts.failed, "failure")}</a>
        </Card>
      )}
      {undecided.length > 0 && (
        <Card title="Undecided cases" note="They count neither for the model nor against it.">
          <dl class="facts">
            {undecided.map(({ reason, count: cases, advice }) => (
              <>
                <dt>
                  {count(cases)} {reason}
                </dt>
                <dd>{advice}</dd>
              </>
            ))}
          </dl>
        </Card>
      )}
    </>
  );
}

function whyNoMode({ counts, grouping, failsEverywhere }: CaseFindings): string {
  if (counts.failed === 0) return "No failures were found.";
  if (!grouping) return "Failures are grouped into modes when the search ends.";
  return failsEverywhere
    ? "No mode was confirmed. The model fails most cases wherever it is tested, so it has no weak spot to single out."
    : "No mode was confirmed. A larger --budget may find one.";
}

function Figures({ findings }: { findings: CaseFindings }): JSX.Element {
  const { command, modes, counts, errorRate, errorRateInterval, errorRateBounds, cost } = findings;
  const confirmed = modes.filter(({ status }) => status === "confirmed").length;
  const undecided = counts.unverifiable + counts.errored;
  const rateNotes = [
    command === "probe" && !errorRateBounds && "not the model's own rate",
    errorRateInterval && `95% interval ${errorRateInterval.map(percent).join(" to ")}`,
    errorRateBounds && `${errorRateBounds.map(percent).join(" to ")} with undecided`,
  ];
  return (
    <div class="stats">
      {command === "probe" && (
        <Stat
          label="Confirmed modes"
          value={confirmed}
          note={`of ${plural(modes.length, "candidate")}`}
          tone={confirmed > 0 ? "fail" : undefined}
        />
      )}
      <Stat
        label="Failures"
        value={count(counts.failed)}
        note={`in ${plural(totalOf(counts), "case")}${undecided > 0 ? `, ${count(undecided)} undecided` : ""}`}
      />
      <Stat
        label={command === "probe" ? "Error rate of the search" : "Error rate"}
        value={percent(errorRate)}
        note={rateNotes.filter(Boolean).join("; ")}
      />
      <Stat label="Cost" value={dollars(cost.usd)} note={plural(cost.calls, "call")} />
    </div>
  );
}

function ModeItem({ mode, rank }: { mode: PageMode; rank: number }): JSX.Element {
  const isConfirmed = mode.status === "confirmed";
  return (
    <li class={`stack ${mode.status}`}>
      <div class="columns mode-head">
        <div>
          <h3>
            {isConfirmed && `${rank}. `}
            <a href={viewHref("mode", { id: mode.id })}>{mode.title}</a>
          </h3>
          <p class="small">{mode.description}</p>
        </div>
        <div class="stack tight">
          <Evidence mode={mode} />
          {isConfirmed && <TestLine mode={mode} />}
        </div>
      </div>
      {isConfirmed && <Contrast mode={mode} />}
    </li>
  );
}
