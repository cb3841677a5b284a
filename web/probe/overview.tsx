import type { JSX } from "preact";
import { whyNoMode } from "../../src/report/no-mode.ts";
import { totalOf } from "../../src/report/outcome-counts.ts";
import { UNEXPLAINED } from "../../src/report/page/case-query.ts";
import type { CaseFindings } from "../../src/report/page/findings.ts";
import { dollars } from "../shell/cost.tsx";
import { Banner, Card, count, percent, plural, Stat, viewHref } from "../ui/index.ts";
import { Breakdowns } from "./breakdown.tsx";
import { ConfusionCard } from "./confusion.tsx";
import { ExampleBlock } from "./evidence.tsx";
import { ModeLists } from "./mode-lists.tsx";

const seeksModes = ({ command }: CaseFindings): boolean => command === "probe" || command === "analyze";

export function Overview({ findings }: { findings: CaseFindings }): JSX.Element {
  const { modes, otherFailures, counts, undecided, gate, breakdown, confusion } = findings;
  return (
    <>
      <Figures findings={findings} />
      {gate && (
        <Banner tone={gate.result === "passed" ? "pass" : "fail"}>
          <strong>Gate {gate.result}.</strong> The limit is an error rate of {percent(gate.maxErrorRate)}.
        </Banner>
      )}
      {seeksModes(findings) && !modes.some(({ status }) => status === "confirmed") && (
        <Banner tone="accent">{whyNoMode(findings)}</Banner>
      )}
      <ModeLists modes={modes} />
      {confusion && <ConfusionCard confusion={confusion} />}
      {breakdown && counts.failed > 0 && <Breakdowns breakdown={breakdown} />}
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

function Figures({ findings }: { findings: CaseFindings }): JSX.Element {
  const { command, modes, counts, errorRate, errorRateInterval, errorRateBounds, cost, unexplained } = findings;
  const confirmed = modes.filter(({ status }) => status === "confirmed").length;
  const undecided = counts.unverifiable + counts.errored;
  const rateNotes = [
    command === "probe" && !errorRateBounds && "not the model's own rate",
    errorRateInterval && `95% interval ${errorRateInterval.map(percent).join(" to ")}`,
    errorRateBounds && `${errorRateBounds.map(percent).join(" to ")} with undecided`,
  ];
  return (
    <div class="stats">
      {seeksModes(findings) && (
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
      {confirmed > 0 && unexplained && (
        <Stat
          label="In no confirmed mode"
          value={count(unexplained.failures)}
          note={
            <>
              of {plural(unexplained.of, unexplained.unlabelled ? "labelled failure" : "failure")}
              {unexplained.of + (unexplained.unlabelled ?? 0) < counts.failed && " before shrinking"} ·{" "}
              <a href={viewHref("cases", { mode: UNEXPLAINED })}>list them</a>
            </>
          }
        />
      )}
      <Stat
        label={command === "probe" ? "Error rate of the search" : "Error rate"}
        value={percent(errorRate)}
        note={rateNotes.filter(Boolean).join("; ")}
      />
      {cost.calls > 0 && <Stat label="Cost" value={dollars(cost.usd)} note={plural(cost.calls, "call")} />}
    </div>
  );
}
