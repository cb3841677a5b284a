import type { Block } from "./blocks.ts";

/** In characters: enough for a fact with its conditions, and short enough that a dozen fit in a call. */
export const LONGEST_PASSAGE = 900;
/** In bytes. Anything shorter is a link or a label, with nothing to ask about. */
const SHORTEST_PASSAGE = 25;
/** Such as "A scenario has these keys:", before a table. */
const LEAD_IN = /^.{0,80}:$/;

export interface Passage {
  /** Such as `billing.md#3`. */
  id: string;
  source: string;
  /** The headings above it, such as `Billing > Refunds`. */
  section: string;
  text: string;
  isTable: boolean;
}

/** Joins neighbours for as long as they fit. */
function packed(parts: readonly string[], joint: string): string[] {
  const packs: string[] = [];
  for (const part of parts) {
    const fits = packs.length > 0 && packs.at(-1)!.length + joint.length + part.length <= LONGEST_PASSAGE;
    packs.push(fits ? packs.pop() + joint + part : part);
  }
  return packs;
}

const BREAKS = [/(?<=[.?!]\s|[。？！])/u, /(?<=\n)/, /(?<=\s)/, /(?:)/u];

/** Long text is cut between sentences, and failing that between lines, words or letters. */
function piecesOf(text: string, depth = 0): string[] {
  if (text.length <= LONGEST_PASSAGE) return [text];
  return packed(
    text.split(BREAKS[depth]!).flatMap((part) => piecesOf(part, depth + 1)),
    "",
  );
}

/** Each part of a long table keeps the first row, which names the columns. */
function tablePieces(table: string): string[] {
  const [header, ...rows] = table.split("\n");
  if (rows.length === 0 || header!.length > LONGEST_PASSAGE) return piecesOf(table);
  return packed(
    rows.flatMap((row) => piecesOf(row)),
    "\n",
  ).map((part) => `${header}\n${part}`);
}

/** No passage crosses a heading, and a table stands alone. */
export function passagesOf(source: string, blocks: readonly Block[]): Passage[] {
  const passages: Passage[] = [];
  const headings: string[] = [];
  let prose: string[] = [];

  function add(texts: string[], isTable: boolean): void {
    const section = headings.filter(Boolean).join(" > ");
    for (const text of texts.map((each) => each.trim())) {
      if (Buffer.byteLength(section + text) < SHORTEST_PASSAGE || !/[\p{L}\p{N}]/u.test(text)) continue;
      if (LEAD_IN.test(text)) continue;
      passages.push({ id: `${source}#${passages.length + 1}`, source, section, text, isTable });
    }
  }

  function endProse(): void {
    add(
      packed(
        prose.flatMap((text) => piecesOf(text)),
        "\n",
      ),
      false,
    );
    prose = [];
  }

  for (const { text, level, isTable } of blocks) {
    if (level || isTable) endProse();
    if (level) {
      headings.length = level;
      headings[level - 1] = text;
    } else if (isTable) add(tablePieces(text), true);
    else prose.push(text);
  }
  endProse();
  return passages;
}

/** A passage as a model is shown it. */
export function passageText({ source, section, text }: Passage): string {
  return `[${[source, section].filter(Boolean).join(": ")}]\n${text}`;
}
