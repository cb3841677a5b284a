import type { JSX } from "preact";
import { Card } from "../ui/index.ts";

/** A fix is shown as the terminal shows it, with every listed case that a prompt broke. */
export function FixCard({ report }: { report: string }): JSX.Element {
  return (
    <Card title="Prompts">
      <pre class="fix-report">{report}</pre>
    </Card>
  );
}
