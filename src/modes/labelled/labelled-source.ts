import { propertiesIn } from "../../features/labelled.ts";
import type { Label } from "../../features/labeller.ts";
import { matcherOf } from "../../features/rule.ts";
import type { Source } from "../../sources/source.ts";
import type { LabelBook } from "./label-book.ts";

/** For shrinking. A smaller case is a new text, so it is labelled before it can be said to keep a labelled property. */
export function keepingLabels<Kept extends Source>(source: Kept, book: LabelBook, label: Label): Kept {
  const matcher: Source["matcher"] = (claim) => {
    const isInside = source.matcher(claim);
    return (testCase) => isInside(book.on(testCase));
  };
  const smaller: Source["smaller"] = async function* (claim, testCase) {
    const labelled = claim.rule.filter((condition) => propertiesIn([condition]).length > 0);
    const rule = claim.rule.filter((condition) => !labelled.includes(condition));
    for await (const draft of source.smaller({ ...claim, rule }, testCase)) {
      if (labelled.length === 0) yield draft;
      else
        yield* (await label(propertiesIn(labelled), [{ ...draft, labelled: undefined }])).filter(matcherOf(labelled));
    }
  };
  return { ...source, matcher, smaller };
}
