import type { JSX } from "preact";
import type { HuntSummary } from "../../src/report/crash-summary.ts";
import { Card, count, plural } from "../ui/index.ts";
import { decimal, Perturbations, Table } from "./parts.tsx";

export function Crashes({ hunt }: { hunt: HuntSummary }): JSX.Element {
  const { isSimulated, crashes, listed, calls, situations } = hunt;
  const cut = crashes.length > listed ? ` These are the ${listed} with the fewest perturbations.` : "";
  return (
    <Card
      title={isSimulated ? "Crashes that the expert avoids" : "Situations in which it took the action that earns least"}
      note={`${count(crashes.length)} distinct. The hunt spent ${plural(calls, "call")} on ${plural(situations, "situation")}.${cut}`}
    >
      {listed > 0 && (
        <Table
          head={["Situation", "Perturbations", "Decision", "Asked again", ...(isSimulated ? ["Replay"] : [])]}
          rows={crashes
            .slice(0, listed)
            .map(({ id, moment, perturbations, action, again, command }) => [
              moment ? `${id} (seed ${moment.seed})` : id,
              <Perturbations key="state" state={perturbations} />,
              typeof action === "string" ? action : `[${action.map((each) => decimal(each)).join(", ")}]`,
              again ? `${again.crashed} of ${again.of}` : "not asked",
              ...(isSimulated ? [<code key="command">{command}</code>] : []),
            ])}
        />
      )}
    </Card>
  );
}
