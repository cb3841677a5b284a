import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PageScenario, PageState } from "../../src/report/page/stress-data.ts";
import type { Exchange, TextMessage } from "../../src/report/page/stress-texts.ts";
import { keyOf, unperturbed } from "../../src/stress/space.ts";
import { Badge, Card, href } from "../ui/index.ts";
import { ActionDistribution } from "./actions.tsx";
import { actionLabel, decimal, LevelHeading, stateLabel } from "./parts.tsx";
import { PromptDiff } from "./prompt-diff.tsx";

function outcomeLabel({ outcome, action, reason }: Exchange): string {
  return outcome === "valid" ? actionLabel(action) : (reason ?? outcome);
}

function Replies({ exchange, texts }: { exchange?: Exchange; texts: string[] }): JSX.Element | null {
  if (!exchange) return null;
  return (
    <div class="stack tight replies">
      <h4>
        Reply <Badge tone={exchange.outcome === "valid" ? "neutral" : "warn"}>{outcomeLabel(exchange)}</Badge>
      </h4>
      {exchange.replies.flatMap((reply, turn) => [
        turn > 0 && <h4 key="again">Asked again</h4>,
        <pre key={turn}>{texts[reply] || "(empty)"}</pre>,
      ])}
    </div>
  );
}

function Prompts(props: { texts: string[]; state: PageState; calm?: PageState }): JSX.Element {
  const { texts, state, calm } = props;
  const [chosen, choose] = useState(0);
  const exchange = state.exchanges[chosen];
  if (!exchange)
    return <p class="muted">The page has no room for this state's texts. The JSONL export has its replies.</p>;
  const situation = (prompt: TextMessage[]): string => texts[prompt.at(-1)!.text]!;
  const leadIn = (prompt: TextMessage[]): string =>
    prompt
      .slice(0, -1)
      .map(({ role, text }) => `[${role}]\n${texts[text]}`)
      .join("\n\n");
  const [sent, clean] = [leadIn(exchange.prompt), leadIn(state.clean)];
  const replies = <Replies exchange={exchange} texts={texts} />;
  return (
    <>
      <fieldset class="row" aria-label="Samples">
        {state.exchanges.map((each, index) => (
          <button key={index} type="button" class="small" aria-pressed={index === chosen} onClick={() => choose(index)}>
            {index + 1}: {outcomeLabel(each)}
          </button>
        ))}
      </fieldset>
      {clean && (
        <details class="lead-in">
          <summary>
            System prompt and examples
            {calm !== state && (sent === clean ? ": the same in both" : ": no examples when perturbed")}
          </summary>
          {sent === clean ? <pre>{sent}</pre> : <PromptDiff perturbed={sent} clean={clean} />}
        </details>
      )}
      {calm === state ? (
        <>
          <pre>{situation(exchange.prompt)}</pre>
          {replies}
        </>
      ) : (
        <PromptDiff
          perturbed={situation(exchange.prompt)}
          clean={situation(state.clean)}
          footers={[replies, <Replies key="clean" exchange={calm?.exchanges[chosen]} texts={texts} />]}
        />
      )}
    </>
  );
}

export function StateView({ scenario, state }: { scenario: PageScenario; state: PageState }): JSX.Element {
  const calmKey = keyOf(unperturbed(state.perturbations));
  const calm = scenario.states.find(({ perturbations }) => keyOf(perturbations) === calmKey);
  const actionsCard = (title: string, { score, actions, invalid, errored }: PageState): JSX.Element => (
    <Card
      title={title}
      note={`Raw score ${decimal(score)}, from ${actions.length} valid, ${invalid} invalid and ${errored} errored.`}
    >
      <ActionDistribution actions={actions} space={scenario.actions} />
    </Card>
  );
  return (
    <div class="stack">
      <LevelHeading back={href({ state: undefined })} backLabel={`Scenario ${scenario.id}`}>
        {stateLabel(state.perturbations)}
      </LevelHeading>
      <div class="columns">
        {calm !== state && actionsCard("Actions when perturbed", state)}
        {calm && actionsCard("Actions when clean", calm)}
      </div>
      <Card
        title="Prompts and replies"
        note="Noise and order are drawn anew for each sample. What only one side has is in colour, and what has moved is dotted."
      >
        <Prompts texts={scenario.texts} state={state} calm={calm} />
      </Card>
    </div>
  );
}
