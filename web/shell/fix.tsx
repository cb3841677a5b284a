import type { JSX } from "preact";

/** A fix is shown as the terminal shows it, with every listed case that a prompt broke. */
export function FixCard({ report }: { report: string }): JSX.Element {
  return (
    <section class="card stack">
      <h2>Prompts</h2>
      <pre>{report}</pre>
    </section>
  );
}
