import { expect, test } from "vitest";
import { matcherOf } from "../../features/rule.ts";
import { keepingLabels } from "./labelled-source.ts";

test("a smaller case is offered only when a new label says that it keeps the property", async () => {
  const original = { id: "a", question: "Please, please add 2 and 2.", labelled: { "is polite": true } };
  const drafts = ["Add 2 and 2.", "Please add 2 and 2."].map((question) => ({ ...original, question }));
  const source = { smaller: ({ rule }) => drafts.filter(matcherOf(rule)) };
  const label = async ([property], cases) =>
    cases.map((each) => ({ ...each, labelled: { [property]: /please/i.test(each.question) } }));
  const claim = { rule: [{ feature: "label:is polite", oneOf: ["true"] }] };
  const offered = [];
  for await (const { question } of keepingLabels(source, undefined, label).smaller(claim, original))
    offered.push(question);
  expect(offered).toEqual(["Please add 2 and 2."]);
});
