import type { JSX } from "preact";

export function Legend({
  entries,
}: {
  entries: { label: string; colour: string; href?: string; isHollow?: boolean }[];
}): JSX.Element {
  return (
    <ul class="row legend">
      {entries.map(({ label, colour, href, isHollow }) => (
        <li key={href ?? label}>
          <svg width="10" height="10" aria-hidden="true">
            <circle cx="5" cy="5" r="4" fill={isHollow ? "none" : colour} stroke={colour} stroke-width="1.5" />
          </svg>
          {href ? <a href={href}>{label}</a> : label}
        </li>
      ))}
    </ul>
  );
}
