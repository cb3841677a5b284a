import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { RunName } from "../../src/report/page/findings.ts";
import { CompareView } from "../compare/index.tsx";
import { Banner, baseName, href, Tabs, useRoute } from "../ui/index.ts";
import { Loaded, Revision, useRevision } from "./loaded.tsx";
import { usePlace } from "./place.ts";
import { RunPage } from "./run-page.tsx";
import { NoAnswer, type Source } from "./source.ts";

const COMPARISON = "all";

export function App({ source }: { source: Source }): JSX.Element {
  const { revision, refresh, error } = useRevision(source);
  return (
    <Revision.Provider value={revision}>
      <div class="shell stack">
        {error && <Banner tone="fail">{error}</Banner>}
        <Loaded load={source.runs}>{(runs) => <Runs source={source} runs={runs} refresh={refresh} />}</Loaded>
      </div>
    </Revision.Provider>
  );
}

function Runs({ source, runs, refresh }: { source: Source; runs: RunName[]; refresh(): void }): JSX.Element {
  const route = useRoute();
  const asked = runs[Number(route.run)] ? Number(route.run) : undefined;
  const index = runs.length === 1 ? 0 : asked;
  const main = useRef<HTMLElement>(null);
  usePlace(JSON.stringify([index, route.view, route.id]), main);

  // Runs that cannot be compared open on the first of them. The Comparison tab says why.
  const comparison: Source["comparison"] = () =>
    source.comparison().catch((fault) => {
      if (location.hash === "" && !(fault instanceof NoAnswer)) location.replace(href({ run: "0" }));
      throw fault;
    });

  const tabs = [
    { label: "Comparison", href: href({ run: COMPARISON }, {}), current: index === undefined },
    ...runs.map(({ folder }, at) => ({
      label: baseName(folder),
      href: href({ run: `${at}` }, {}),
      current: at === index,
    })),
  ];
  return (
    <>
      <header class="row masthead">
        <strong class="brand">Weakspot</strong>
        {runs.length > 1 && <Tabs label="Runs" tabs={tabs} />}
      </header>
      <main class="stack" ref={main} tabIndex={-1}>
        {index === undefined ? (
          <>
            <h1>Comparison</h1>
            <Loaded load={comparison}>{(data) => <CompareView data={data} />}</Loaded>
          </>
        ) : (
          <RunPage
            key={`${index} ${runs[index]!.createdAt}`}
            name={runs[index]!}
            run={source.run(index)}
            isLive={!!source.version}
            refresh={refresh}
          />
        )}
      </main>
    </>
  );
}
