import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Banner } from "../ui/index.ts";
import { NoAnswer, type Source } from "./source.ts";

const POLL_MILLISECONDS = 2000;

/** Counts the changes to the runs since the page opened. Whatever is `Loaded` loads again when it rises. */
export const Revision = createContext(0);

export function useRevision({ version }: Source): { revision: number; refresh(): void; error?: string } {
  const [revision, setRevision] = useState(0);
  const [error, setError] = useState<string>();
  const refresh = (): void => setRevision((last) => last + 1);
  useEffect(() => {
    if (!version) return;
    let seen: string | undefined;
    const poll = async (): Promise<void> => {
      try {
        const now = document.hidden && seen !== undefined ? seen : await version();
        if (seen !== undefined && now !== seen) refresh();
        seen = now;
        setError(undefined);
      } catch (fault) {
        setError((fault as Error).message);
      }
      setTimeout(poll, POLL_MILLISECONDS);
    };
    poll();
  }, [version]);
  return { revision, refresh, error };
}

interface LoadedProps<Data> {
  load(): Promise<Data>;
  /** Loads again when this changes. What was loaded before stays in view meanwhile. */
  watch?: string;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ load, watch, children }: LoadedProps<Data>): JSX.Element {
  const revision = useContext(Revision);
  const [loaded, setLoaded] = useState<{ data: Data }>();
  const [error, setError] = useState<string>();
  const [attempt, setAttempt] = useState(0);
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    // One load at a time, so that typing or a busy run cannot pile up work on the server.
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setLoaded({ data: await load() });
        setError(undefined);
      } catch (fault) {
        setError((fault as Error).message);
        if (fault instanceof NoAnswer) setTimeout(() => isWanted && setAttempt(attempt + 1), POLL_MILLISECONDS);
      }
    });
    return () => {
      isWanted = false;
    };
  }, [revision, watch, attempt]);
  return (
    <>
      {error && <Banner tone="fail">{error}</Banner>}
      {loaded
        ? children(loaded.data)
        : !error && (
            <p class="muted" role="status">
              Loading…
            </p>
          )}
    </>
  );
}
