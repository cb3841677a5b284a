import type { Draft } from "../core/case.ts";
import { behaviourFeatures } from "./behaviours/features.ts";
import { readColumn } from "./columns.ts";
import { expectedFeatures, TASK_FEATURES } from "./expected.ts";
import type { Feature } from "./feature.ts";
import { phraseFeatures } from "./phrases.ts";
import { SHAPE_FEATURES } from "./shape.ts";
import { CONVERSATION, QUESTION, type TextField, textFeatures } from "./text.ts";

/** The features that a search for modes may use. */
export interface Catalogue {
  features: Feature[];
  /** The texts in which topics are looked for. */
  topicsIn: TextField[];
}

/** Everything that can be read off these cases and these of their columns. */
export function catalogueOf(cases: readonly Draft[], columns: readonly string[], turnLimit?: number): Catalogue {
  const read = columns.map((name) => readColumn(name, cases));
  const texts = [
    QUESTION,
    ...(cases.some(CONVERSATION.read) ? [CONVERSATION] : []),
    ...read.flatMap(({ text }) => text ?? []),
  ];
  return {
    features: [
      ...read.flatMap(({ features }) => features),
      ...TASK_FEATURES,
      ...expectedFeatures(cases),
      ...SHAPE_FEATURES,
      // Phrases take the place of bare words, which only stored rules and checks of written cases still read.
      ...texts.flatMap(textFeatures).filter(({ tier }) => tier !== "word"),
      ...texts.flatMap((field) => phraseFeatures(field)),
      ...behaviourFeatures(
        cases.flatMap(({ conduct }) => conduct ?? []),
        turnLimit,
      ),
    ],
    topicsIn: texts,
  };
}
