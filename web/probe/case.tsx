import type { ToolUse } from "../../src/cases/origin.ts";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { CaseDetail } from "../../src/report/page/case-query.ts";
import type { PageMode } from "../../src/report/page/findings.ts";
import { Loaded } from "../shell/loaded.tsx";
import type { RunSource } from "../shell/source.ts";
import { Banner, Card, viewHref } from "../ui/index.ts";
import { CaseLink, OutcomeBadge } from "./evidence.tsx";

const SECOND_SOLVES = {
  agreed: "A blind second solve agreed with it.",
  "other-answer": "A blind second solve gave another answer.",
  unanswerable: "A blind second solve found the question unanswerable.",
  ambiguous: "A blind second solve found the question ambiguous.",
  unchecked: "A blind second solve gave nothing to compare.",
  errored: "The second solve could not be made.",
};

export function CaseView({ id, run, modes }: { id: string; run: RunSource; modes: PageMode[] }): JSX.Element {
  const missing = run.leftOut > 0 ? "This case is not in this file." : "This run has no such case.";
  return (
    <Loaded load={() => run.case(id)}>
      {(found) => (found ? <Case shown={found} modes={modes} /> : <Banner>{missing}</Banner>)}
    </Loaded>
  );
}

function Text({ label, children }: { label: string; children: string | undefined }): JSX.Element | null {
  if (children === undefined) return null;
  return (
    <div class="stack tight">
      <h3 class="label">{label}</h3>
      <pre>{children || <span class="muted">(empty)</span>}</pre>
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }): JSX.Element | null {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Case({ shown, modes }: { shown: CaseDetail; modes: PageMode[] }): JSX.Element {
  const { id, outcome, prompt, response, parent, phase, arm, depth, move } = shown;
  const own = modes.filter((mode) => shown.modes.includes(mode.id));
  return (
    <>
      <Card
        title={
          <>
            Case {id} <OutcomeBadge outcome={outcome} />
          </>
        }
      >
        <div class="columns">
          <div class="stack">
            {prompt?.map(({ role, content }, index) => (
              <Text key={index} label={prompt.length > 1 ? `Prompt: ${role}` : "Prompt"}>
                {content}
              </Text>
            )) ?? <Text label="Question">{shown.question}</Text>}
          </div>
          <div class="stack">
            {response === null ? <p class="muted">There was no reply.</p> : <Text label="Reply">{response}</Text>}
            <Text label="Reasoning">{shown.reasoning}</Text>
          </div>
        </div>
      </Card>
      <div class="columns">
        <Card title="Verdict">
          <dl class="facts">
            <Fact name="Outcome">{shown.reason ? `${outcome} (${shown.reason})` : outcome}</Fact>
            <Fact name="Before review">{shown.original?.outcome}</Fact>
            <Fact name="Answer read">{shown.answer}</Fact>
            <Fact name="Graded by">{shown.gradedBy}</Fact>
            <Fact name="Error">{shown.error}</Fact>
            {own.map((mode) => (
              <Fact key={mode.id} name="Mode">
                <a href={viewHref("mode", { id: mode.id })}>{mode.title}</a>
              </Fact>
            ))}
            <Fact name="Phase">{arm ? `${phase} (${arm})` : phase}</Fact>
            <Fact name="Made from">
              {parent && (
                <>
                  <CaseLink id={parent} /> ({move}, depth {depth})
                </>
              )}
            </Fact>
          </dl>
          <Text label="Detail">{shown.detail}</Text>
        </Card>
        <Reference shown={shown} />
      </div>
      <AskAgain command={shown.command} />
    </>
  );
}

function Reference({ shown: { reference, tests, family, evidence, secondSolve } }: { shown: CaseDetail }): JSX.Element {
  const written = evidence?.length ? "A model wrote it, with these tools." : "A model wrote it, with no tool.";
  return (
    <Card title="Reference">
      {reference && <pre>{reference}</pre>}
      <Text label="Tests">{tests?.join("\n")}</Text>
      <p class="small">
        {evidence ? written : family ? `The task family “${family}” computed it.` : "It comes from the dataset."}
      </p>
      <ToolUses uses={evidence ?? []} />
      {secondSolve && (
        <>
          <p class="small">
            {SECOND_SOLVES[secondSolve.result]} {secondSolve.detail}
          </p>
          <Text label="Its answer">{secondSolve.answer}</Text>
          <ToolUses uses={secondSolve.evidence} />
        </>
      )}
    </Card>
  );
}

function ToolUses({ uses }: { uses: ToolUse[] }): JSX.Element {
  // A dataset's own "evidence" column can hold anything.
  const asText = (value: unknown): string | undefined =>
    typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return (
    <>
      {uses.map((use, index) =>
        use?.tool === undefined ? (
          <Text key={index} label="Evidence">
            {asText(use)}
          </Text>
        ) : (
          <div key={index} class="stack tight">
            <Text label={`Sent to ${use.tool}`}>{asText(use.input)}</Text>
            <Text label="It returned">{asText(use.output)}</Text>
          </div>
        ),
      )}
    </>
  );
}

function AskAgain({ command }: { command: string }): JSX.Element {
  const [label, setLabel] = useState("Copy");
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(command).then(
      () => setLabel("Copied"),
      () => setLabel("Could not copy"),
    );
  return (
    <Card title="Ask it again">
      <pre>{command}</pre>
      <div>
        <button type="button" onClick={copy}>
          {label}
        </button>
      </div>
    </Card>
  );
}
