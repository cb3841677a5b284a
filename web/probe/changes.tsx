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
      note="These are the search's cases, on rows that had passed unchanged. Only a confirmed mode rules out chance."
    >
      <RateTable by="Change" rows={rows} />
    </Card>
  );
}
