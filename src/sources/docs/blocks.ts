import { Parser } from "htmlparser2";
import { marked } from "marked";

/** A heading, or text that belongs together. A table has a row to a line, with ` | ` between its cells. */
export interface Block {
  text: string;
  /** For a heading, from 1 to 6. */
  level?: number;
  isTable?: boolean;
}

/** What a page has besides its content. */
const UNREAD = /^(?:head|title|script|style|template|noscript|svg|nav|footer|button|select)$/;
const BLOCK = /^(?:p|div|li|ul|ol|dl|dt|dd|pre|blockquote|section|article|aside|main|header|summary|hr|h[1-6])$/;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---\n/;

export function htmlBlocks(html: string): Block[] {
  const blocks: Block[] = [];
  const open: { name: string; isUnread: boolean }[] = [];
  const isIn = (element: string): boolean => open.some(({ name }) => name === element);
  let text = "";
  let cellsInRow = 0;

  function endBlock(kind: Omit<Block, "text"> = {}): void {
    const lines = text.split("\n").map((line) => (isIn("pre") ? line.trimEnd() : line.replace(/\s+/g, " ").trim()));
    if (lines.some(Boolean)) blocks.push({ text: lines.filter(Boolean).join("\n"), ...kind });
    text = "";
  }

  new Parser({
    onopentag(name, attributes) {
      if (name === "td" || name === "th") text += cellsInRow++ > 0 ? " | " : "";
      else if (name === "tr") [text, cellsInRow] = [`${text}\n`, 0];
      else if (isIn("table")) text += name === "br" || BLOCK.test(name) ? " " : "";
      else if (name === "br") text += "\n";
      else if (name === "table" || BLOCK.test(name)) endBlock();
      const isUnread = UNREAD.test(name) || "hidden" in attributes || attributes.role === "navigation";
      open.push({ name, isUnread: isUnread || open.at(-1)?.isUnread === true });
    },
    ontext(words) {
      if (!open.at(-1)?.isUnread) text += isIn("pre") && !isIn("table") ? words : words.replace(/\s+/g, " ");
    },
    onclosetag(name) {
      if (name === "table") endBlock({ isTable: text.includes(" | ") });
      else if (BLOCK.test(name) && !isIn("table")) endBlock(/^h\d/.test(name) ? { level: Number(name[1]) } : {});
      open.pop();
    },
  }).end(html);
  endBlock();
  return blocks;
}

export function markdownBlocks(markdown: string): Block[] {
  return htmlBlocks(
    marked.parse(
      markdown
        .replace(/^(---)[ \t]+$/gm, "$1")
        .trimStart()
        .replace(FRONT_MATTER, ""),
      { async: false },
    ),
  );
}

export function textBlocks(text: string): Block[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) => {
    const lines = paragraph.split("\n").map((line) => line.replace(/\s+/g, " ").trim());
    return lines.some(Boolean) ? { text: lines.filter(Boolean).join("\n") } : [];
  });
}
