import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/scratch.ts";
import { LONGEST_PASSAGE, passagesOf } from "./passages.ts";
import { readDocuments } from "./read-documents.ts";

function folderOf(files: Record<string, string | Buffer>) {
  const folder = scratchFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const MARKDOWN = `---
title: Billing
---
# Billing
## Refunds
A refund takes **5 days**,
and [costs](fees.md) &lt; 2 €.

| Plan | Fee |
| --- | --- |
| Basic | \`10\` |
`;
const HTML = `<html><head><title>Help</title><style>p { color: red }</style></head><body><nav><p>Home and other links</p></nav>
<h1>Billing</h1><h2>Refunds</h2><script>let hidden = "<p>x</p>"</script><p>A refund takes <b>5&nbsp;days</b>,
and <a href="fees.html">costs</a> &lt; 2 &euro;.<table><tr><th>Plan<th>Fee<tr><td><p>Basic</p><td>10</table>`;

test.each([
  ["a.md", MARKDOWN],
  ["a.MD", `\uFEFF${MARKDOWN.replaceAll("\n", "\r\n")}`],
  ["a.html", HTML],
])("%s reads as its words, under its headings", (name, contents) => {
  expect(readDocuments([folderOf({ [name]: contents })])).toMatchObject([
    { source: name, section: "Billing > Refunds", text: "A refund takes 5 days, and costs < 2 €.", isTable: false },
    { source: name, section: "Billing > Refunds", text: "Plan | Fee\nBasic | 10", isTable: true },
  ]);
});

test("files of one name stay apart, a file named twice is read once, and a PDF gets a warning", () => {
  const text = "Parcels leave on every working day.";
  const folder = folderOf({ "uk/a.txt": text, "us/a.txt": text, "us/b.pdf": "%PDF", "logo.png": "" });
  const warnings: string[] = [];
  const passages = readDocuments([folder, join(folder, "uk/a.txt")], (message) => warnings.push(message));
  expect(passages.map(({ source }) => source)).toEqual(["uk/a.txt", "us/a.txt"]);
  expect(warnings).toEqual([expect.stringContaining("b.pdf")]);
});

test.each([
  [{ "a.md": "# Only a title\n" }, /no text to ask about/],
  [{ "a.md": "# Planner files\nA scenario has these keys:" }, /no text to ask about/],
  [{ "a.pdf": "%PDF" }, /files ending in \.md/],
  [{ "a.txt": Buffer.from("Parcels leave daily.", "utf16le") }, /a\.txt: this is not UTF-8/],
])("unreadable documents are refused", (files, message) => {
  expect(() => readDocuments([folderOf(files)])).toThrow(message);
});

test("each part of a long table keeps its header", () => {
  const rows = Array.from({ length: 200 }, (_, n) => `plan ${n} | ${n}`);
  const parts = passagesOf("a.md", [{ text: ["Plan | Fee", ...rows].join("\n"), isTable: true }]);
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.flatMap(({ text }) => text.replace(/^Plan \| Fee\n/, "").split("\n"))).toEqual(rows);
  expect(parts.every(({ text }) => text.startsWith("Plan | Fee\n"))).toBe(true);
});

test("cutting prose loses no letter, and leaves no passage too long", () => {
  const word = fc.oneof(fc.stringMatching(/^[a-z]{1,9}[ .\n] ?$/), fc.constant("語".repeat(500)));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 60, size: "max" }), (words) => {
      const text = `${words.join("")}end`;
      const passages = passagesOf("a.txt", [{ text: "A heading that is long enough", level: 1 }, { text }]);
      const letters = (from: string) => from.replace(/\P{L}/gu, "");
      expect(letters(passages.map((each) => each.text).join(""))).toBe(letters(text));
      expect(passages.every((each) => each.text.length <= LONGEST_PASSAGE)).toBe(true);
    }),
    { seed: 1, numRuns: 30 },
  );
});
