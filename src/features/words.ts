import { rememberingLast } from "../input/remember.ts";
/** Words that say nothing of a topic. Negations are absent on purpose: they are a weak spot of their own. */
export const FILLER: ReadonlySet<string> = new Set(
  `the and are was were for from with that this these those what which who how many much does did has have had its
   following about than then there into will would can could you your please one question when where why if do so
   a an to of in on at as by be is it or i me my we our am i'm it's he she they his her their them`.split(/\s+/),
);

const PICTURE = String.raw`\p{Regional_Indicator}{2}|\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\uFE0F|\u200D\p{Extended_Pictographic})*`;
const TOKEN = new RegExp(String.raw`${PICTURE}|\\?\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?|[\p{Sc}\p{Sm}%^*/#@&]`, "gu");
const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** The segmenter's time grows with the square of its input. */
const STRETCH = /.{1,200}/gu;

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

function segmented(clause: string): string[] {
  return clause.match(STRETCH)!.flatMap((part) => Array.from(segmenter.segment(part), ({ segment }) => segment));
}

/** A text's words in any script, with its symbols and emoji, in lower case and in order. Numbers are left out. */
export const wordsIn = rememberingLast((text: string): readonly string[] => {
  const tokens = text.normalize("NFC").toLowerCase().replaceAll("’", "'").match(TOKEN) ?? [];
  // The segmenter is slow, so it gets only the scripts that need its dictionaries.
  return WITHOUT_SPACES.test(text)
    ? tokens.flatMap((token) => (WITHOUT_SPACES.test(token) ? segmented(token) : token))
    : tokens;
});

export function hasMeaning(word: string): boolean {
  return !FILLER.has(word) && !/^[a-z]$/.test(word);
}

/** A text's distinct words that could tell its topic. */
export const topicWords = rememberingLast((text: string): readonly string[] => {
  return [...new Set(wordsIn(text))].filter((word) => hasMeaning(word) && /\p{L}/u.test(word));
});
