import type { Draft } from "../core/case.ts";
import type { Value } from "../core/rule.ts";
import { rememberingLast } from "../input/remember.ts";
import { type Cut, type Feature, listed, quoted } from "./feature.ts";
import { BARE_NEGATIONS } from "./function-words.ts";
import { type Corpus, corpusOf, type Repeat, tokensIn, visitRepeats, withoutNearCopies } from "./repeats.ts";
import { findTemplates } from "./templates.ts";
import type { TextField } from "./text.ts";
import { END, NUMBER_MASK, piecesOf, SLOT, START, tokenOf, unspaced } from "./words.ts";

const LONGEST_PHRASE = 6;
/** Words make a phrase when it has this share of the texts of the rarest. Otherwise they only happen to meet. */
const BOUND = 1 / 4;
/** These may end a phrase, as in "top up". */
const PARTICLES = ["up", "down", "out", "off"];

/** Reordered options make no new question. */
const optionsOf = ({ choices = [] }: Draft): string => choices.toSorted().join("\n");

const spacedTokens = rememberingLast((text) => ` ${[START, ...piecesOf(text).map(tokenOf), END].join(" ")} `);

/** Runs of words within a clause that neither start nor end with a function word, the longest first. */
function findPhrases(corpus: Corpus): Repeat[] {
  const { tokens, vocabulary, isContent } = corpus;
  const mask = vocabulary.indexOf(NUMBER_MASK);
  const particles = PARTICLES.map((word) => vocabulary.indexOf(word));
  const negations = BARE_NEGATIONS.map((word) => vocabulary.indexOf(word));
  const textsWith = new Int32Array(vocabulary.length);
  const mayStart = (token: number): boolean => isContent[token]! || token === mask;
  const phrases: (Repeat & { content: Int32Array })[] = [];
  visitRepeats(corpus, (repeat) => {
    const own = tokens.subarray(repeat.at, repeat.at + repeat.length);
    const last = own.at(-1)!;
    const content = own.filter((token) => isContent[token] && !negations.includes(token));
    if (own.length === 1) textsWith[last] = repeat.texts.length;
    if (content.length > 0 && (mayStart(last) || particles.includes(last))) phrases.push({ ...repeat, content });
    return own.length < LONGEST_PHRASE && (mayStart(last) || (own.length > 1 && /^[\p{L}-]/u.test(vocabulary[last]!)));
  });
  return phrases
    .filter(({ content, texts }) => content.some((word) => texts.length >= BOUND * textsWith[word]!))
    .sort((a, b) => b.content.length - a.content.length || b.length - a.length || b.texts.length - a.texts.length);
}

/** The templates and the phrases of a text. They are too many to list for one case, so `read` looks only for `sought`. */
export function phraseFeatures({ suffix, noun, one, read }: TextField, sought: readonly Value[] = []): Feature[] {
  const patterns = sought.map(String).map((pattern) => ({ pattern, runs: ` ${pattern} `.split(SLOT) }));
  const found = new WeakMap<readonly Draft[], Cut[]>();
  const common = {
    type: "set",
    read(testCase: Draft): string[] | undefined {
      const text = read(testCase);
      if (!text) return undefined;
      const spaced = spacedTokens(text);
      return patterns.filter(({ runs }) => runs.every((run) => spaced.includes(run))).map(({ pattern }) => pattern);
    },
    cuts(this: Feature, cases: readonly Draft[]): Cut[] {
      if (!found.has(cases)) found.set(cases, cutsIn(corpusOf(cases.map(read), suffix ? [] : cases.map(optionsOf))));
      return found.get(cases)!.filter(({ feature }) => feature.id === this.id);
    },
  } as const;
  const template: Feature = {
    ...common,
    id: `template${suffix}`,
    name: `${one}'s template`,
    tier: "template",
    wording: ({ oneOf, example }) => `${noun} of the form ${listed(quoted(example ? [example] : oneOf))}`,
  };
  const phrase: Feature = {
    ...common,
    id: `phrase${suffix}`,
    name: `a phrase in ${one}`,
    tier: "word",
    wording: ({ oneOf = [] }) => `${noun} with ${listed(quoted(oneOf.map((each) => unspaced(String(each)))))}`,
  };

  function cutsIn(corpus: Corpus): Cut[] {
    const named = [
      ...findTemplates(corpus).map(({ pattern, written, texts }) => ({
        feature: template,
        condition: { feature: template.id, oneOf: [pattern], example: written },
        texts,
      })),
      ...findPhrases(corpus).map((repeat) => ({
        feature: phrase,
        condition: { feature: phrase.id, oneOf: [tokensIn(corpus, repeat).join(" ")] },
        texts: repeat.texts,
      })),
    ];
    return withoutNearCopies(named, ({ texts }) => texts).map(({ texts, ...cut }) => {
      const rows: number[] = [];
      for (const text of texts) for (const row of corpus.rowsOf[text]!) rows.push(row);
      return { ...cut, rows: new Int32Array(rows).sort() };
    });
  }
  return [template, phrase];
}
