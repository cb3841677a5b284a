import type { JSX } from "preact";
import type { CaseFindings } from "../../src/report/page/findings.ts";
import { Card } from "../ui/index.ts";
import { RateTable } from "./rate-table.tsx";

export function ChangesCard({ changes = [] }: Pick<CaseFindings, "changes">): JSX.Element | null {
  const rows = changes
    .map(({ change, passed, failed }) => ({ name: change, failed, of: passed + failed }))
    .filter(({ of }) => of > 0);
  if (rows.length === 0) return null;
  return (
    <Card
      title="Each change alone"
      note="How often a row that had passed failed after one change. These rates come from the search, and only a confirmed mode rules out chance."
    >
      <RateTable by="Change" rows={rows} />
    </Card>
  );
}
