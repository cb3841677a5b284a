import { type PlotOptions, plot } from "@observablehq/plot";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A chart as wide as its container. `label` says what it shows, for those who cannot see it. */
export function Plot({
  options,
  label,
}: {
  options: PlotOptions | ((width: number) => PlotOptions);
  label: string;
}): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry!.contentRect.width)));
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const style = "font: 12px system-ui, sans-serif; overflow: visible; --plot-background: var(--surface)";
    const chosen = typeof options === "function" ? options(width) : options;
    holder.current!.replaceChildren(plot({ width, style, ariaLabel: label, ...chosen }));
  }, [options, label, width]);
  return <div class="plot" ref={holder} />;
}
