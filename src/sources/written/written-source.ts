import type { Case, Draft } from "../../cases/case.ts";
import { seenText } from "../../cases/seen.ts";
import { catalogueOf } from "../../features/catalogue.ts";
import { matcherOf, needsEmbeddings } from "../../features/rule.ts";
import { slicesOf } from "../../features/slices.ts";
import { InputError } from "../../input/input-error.ts";
import { randomStream } from "../../numeric/random.ts";
import { digest } from "../../runs/digest.ts";
import type { CaseGenerator } from "../generator.ts";
import type { Claim, Draw, Source } from "../source.ts";
import { caseAsJson, pairPrompt, shrinkPrompt } from "./generator-prompts.ts";
import { caseWriter } from "./model-generator.ts";
import { type WritingSettings, writtenCase } from "./written-case.ts";

const SHRINK_ATTEMPTS = 3;

/** Writes pairs that differ only in a mode's trait. The generator sees what the mode says, and none of its cases. */
export function pairWriter(writing: WritingSettings, formOf: (claim: Claim) => Case): Source["inside"] {
  const write = caseWriter(writing);
  const asked = new Map<string, string[]>();

  return async (claim: Claim, { count, isFree, purpose }: Draw) => {
    const form = formOf(claim);
    const [fresh, twins]: [Draft[], Draft[]] = [[], []];
    // A cluster has only its description, but any other rule can be checked.
    const isChecked = !needsEmbeddings(claim.rule);
    const [isInside, isComparable] = [matcherOf(claim.rule), matcherOf(claim.within)];
    const earlier = asked.get(claim.id) ?? asked.set(claim.id, []).get(claim.id)!;
    for (let pair = 0; pair < count; pair++) {
      const prompt = pairPrompt(claim, isChecked, form, writing.columnsShown(form), earlier);
      await write(`${purpose}/${claim.id}/${pair}`, prompt, async (record, { evidence }) => {
        if (!(record.with instanceof Object && record.without instanceof Object)) {
          throw new InputError('it needs a case in "with" and a case in "without".');
        }
        const having = await writtenCase({ ...record.with }, form, evidence, writing);
        const lacking = await writtenCase({ ...record.without }, form, evidence, writing);
        if (isChecked && (!isInside(having) || isInside(lacking) || !isComparable(lacking))) {
          throw new InputError(`the case in "with", and only that one, must be among ${claim.where}.`);
        }
        const texts = [...fresh, ...twins, having, lacking].map(seenText);
        if (!isFree(having) || !isFree(lacking) || new Set(texts).size < texts.length) {
          throw new InputError("it repeats an earlier case.");
        }
        fresh.push(having);
        twins.push(lacking);
        earlier.push(having.question);
      });
    }
    return { fresh, twins };
  };
}

export interface WrittenSettings {
  writing: WritingSettings;
  seeds: CaseGenerator;
  search: CaseGenerator;
  /** A case that shows the form of a mode's cases. */
  formOf(claim: Claim): Case;
  /** The id of the case that a chain of close variants began with. */
  groupOf(testCase: Case): string;
  seed: number;
}

export function writtenSource({ writing, seeds, search, formOf, groupOf, seed }: WrittenSettings): Source {
  const write = caseWriter(writing);
  return {
    seeds,
    search,
    survey(graded) {
      const cases = graded.map((each) => each.case);
      // A generator can be asked only for what a case shows. Clusters stand in for topics.
      const { features } = catalogueOf(cases, [...new Set(cases.flatMap(writing.columnsShown))]);
      const usable = features.filter(({ id }) => id !== "file" && id !== "family");
      return {
        cases,
        slices: slicesOf(cases, { features: usable, topicsIn: [] }, randomStream(seed, "topics")),
        groupOf,
      };
    },
    groupOf,
    matcher: ({ rule }) => matcherOf(rule),

    inside: pairWriter(writing, formOf),
    writesTwins: true,
    outside: async () => [],
    controlsFrom: () => "twins without the trait",
    shortage: () => "The generator wrote too few usable pairs.",

    sizeOf: (_, testCase) => seenText(testCase).length,
    async *smaller(claim, testCase) {
      const prompt = shrinkPrompt(claim, caseAsJson(testCase, writing.columnsShown(testCase)));
      const keepsTrait = needsEmbeddings(claim.rule) ? () => true : matcherOf(claim.rule);
      for (let attempt = 0; attempt < SHRINK_ATTEMPTS; attempt++) {
        const drafts: Draft[] = [];
        await write(`shrink/${digest(prompt)}/${attempt}`, prompt, async (record, { evidence }) => {
          drafts.push(await writtenCase(record, testCase, evidence, writing));
        });
        yield* drafts.filter((draft) => seenText(draft).length < seenText(testCase).length && keepsTrait(draft));
      }
    },
    justOutside: () => [],
  };
}
