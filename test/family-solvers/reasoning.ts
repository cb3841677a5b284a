import { runInNewContext } from "node:vm";
import { allParts, only, parts, type Solver } from "./solver.ts";

export const reasoningSolvers: Record<string, Solver> = {
  ordering(question) {
    let pairs = allParts(question, /(\w+) is (\w+) than (\w+)/g).map(([a, word, b]) =>
      /shorter|younger|slower/.test(word) ? [b, a] : [a, b],
    );
    let left = [...new Set(pairs.flat())];
    const ordinals = ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    const ranked = [];
    while (left.length > 0) {
      const top = only(left.filter((name) => pairs.every(([, lower]) => lower !== name)));
      ranked.push(top);
      left = left.filter((name) => name !== top);
      pairs = pairs.filter(([higher]) => higher !== top);
    }
    return ranked[ordinals.indexOf(parts(question, /Who is the (\w+)/)[0]) + 1];
  },
  /** Model checking: a thing is the set of terms that it belongs to, and each such set is tried. */
  syllogism(question) {
    const premises = allParts(question.toLowerCase(), /\b(all|some|no) (\w+) are (\w+)/g);
    const terms = [...new Set(premises.flatMap(([, a, b]) => [a, b]))];
    const claim = premises.pop();
    const has = (thing, term) => ((thing >> terms.indexOf(term)) & 1) === 1;
    const isBoth = (thing, [, a, b]) => has(thing, a) && has(thing, b);
    const breaks = (thing, [quantifier, a, b]) =>
      quantifier !== "some" && has(thing, a) && has(thing, b) === (quantifier === "no");
    const possible = [...Array(2 ** terms.length).keys()].filter((thing) => !premises.some((p) => breaks(thing, p)));
    if (claim[0] !== "some") return !possible.some((thing) => breaks(thing, claim));
    const without = possible.filter((thing) => !isBoth(thing, claim));
    const follows = (required) => !required.every((premise) => without.some((thing) => isBoth(thing, premise)));
    const stated = premises.filter(([quantifier]) => quantifier === "some");
    const withNoEmptyTerm = [...stated, ...terms.map((term) => ["some", term, term])];
    return only([...new Set([follows(stated), follows(withNoEmptyTerm)])]);
  },
  "boolean-expression": (question) =>
    runInNewContext(question.split("? ")[1].replaceAll("not", "!").replaceAll("and", "&&").replaceAll("or", "||")),
  negation(question) {
    const [first, second, claim, asked] = parts(question, /either (\w+) or (\w+)\. We know that (.*)\. Is .* (\w+)\?/);
    const holds = (text, state) => {
      const wrapped = /^it is (.+?) that (.*)$/.exec(text);
      return wrapped ? holds(wrapped[2], state) === (wrapped[1] === "true") : text.endsWith(` ${state}`);
    };
    return only([first, second].filter((state) => holds(claim, state))) === asked;
  },
  /** Follows the one item backwards in time. */
  "track-swaps"(question) {
    let [holder] = parts(question, /does (\w+) have/);
    for (const pair of allParts(question, /(\w+) and (\w+) swap/g).reverse()) {
      if (pair.includes(holder)) holder = only(pair.filter((name) => name !== holder));
    }
    return parts(question, new RegExp(`${holder} has the (\\w+)`))[0];
  },
  "grid-moves"(question) {
    let [x, y] = parts(question, /x = (\d+), y = (\d+)/).map(Number);
    let degrees = 90;
    for (const [turn, length, way] of allParts(question, /(?:(left|right) and )?goes (\d+) steps? (\w+)/g)) {
      degrees = turn ? degrees + (turn === "left" ? 90 : -90) : { east: 0, north: 90, west: 180, south: 270 }[way];
      x += Math.round(length * Math.cos((degrees * Math.PI) / 180));
      y += Math.round(length * Math.sin((degrees * Math.PI) / 180));
    }
    return question.endsWith("x now?") ? x : y;
  },
};
