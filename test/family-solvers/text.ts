import { runInNewContext } from "node:vm";
import { allParts, only, parts, type Solver } from "./solver.ts";

const MEMBERS = {
  animals: /^(camel|cat|dog|frog|goat|horse|lion|rabbit|tiger|zebra)s?$/,
  fruits: /^(apple|apricot|banana|fig|grape|lemon|lime|melon|pear|plum)s?$/,
  musical: /^(banjo|cello|flute|guitar|harp|oboe|piano|trumpet|tuba|violin)s?$/,
};

export const textSolvers: Record<string, Solver> = {
  "count-letters"(question) {
    const [letter, phrase] = parts(question, /"(.)" appear in "([a-z ]+)"/);
    return phrase.split(letter).length - 1;
  },
  "count-items"(question) {
    const totals = { animals: 0, fruits: 0, musical: 0 };
    for (const [count, noun] of allParts(question, /\b(an?|\d+) (\w+)/g)) {
      totals[only(Object.keys(MEMBERS).filter((name) => MEMBERS[name].test(noun)))] += Number(count) || 1;
    }
    return totals[parts(question, /How many (\w+)/)[0]];
  },
  "edit-string"(question) {
    const [opening, ...edits] = question.split(". ").slice(0, -1);
    let letters = parts(opening, /"(\w+)"/)[0].split("");
    for (const edit of edits) {
      const [a, b] = edit.match(/(?<=")\w(?=")|\d+/g) ?? [];
      if (edit.startsWith("Add")) letters.push(a);
      else if (edit.startsWith("Replace")) letters = letters.map((letter) => (letter === a ? b : letter));
      else if (edit.startsWith("Swap")) [letters[a - 1], letters[b - 1]] = [letters[b - 1], letters[a - 1]];
      else letters = letters.map((_, index, all) => all.at(-1 - index));
    }
    return letters.join("");
  },
  "table-look-up"(text) {
    const [table, question] = text.split("\n\n");
    const [header, ...lines] = table.split("\n").map((line) => line.split(" | "));
    let rows = lines.map((line) => Object.fromEntries(header.map((name, index) => [name, line[index]])));
    const filter = /more than (\d+) (\w+)/.exec(question);
    if (filter) rows = rows.filter((row) => +row[filter[2]] > +filter[1]);
    const [column] = parts(question, /(?:How many|in the|number of) (\w+)/);
    if (column === "people") return rows.length;
    const values = rows.map((row) => +row[column]);
    if (question.includes("total")) return values.reduce((a, b) => a + b, 0);
    if (question.includes("largest")) return values.sort((a, b) => b - a)[0];
    return only(rows.filter((row) => question.includes(` ${row.name} `)))[column];
  },
  "json-look-up": (question) => runInNewContext(parts(question, /^(.*)\n\n.*What is (.*)\?$/).join(";")),
  "read-code"(question) {
    const javaScript = question
      .split("\n\n")[1]
      .replace(/^if (.*):$/gm, "if ($1)")
      .replace(/^else:$/gm, "else")
      .replace(/^for i in range\((\d+), (\d+)\):$/gm, "for (let i = $1; i < $2; i++)");
    return runInNewContext(javaScript, { print: (value) => value });
  },
};
