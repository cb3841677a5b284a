import { expect, test } from "vitest";
import { activeRun } from "../../../test/runs.ts";
import { replyGrader } from "../../grading/grade-reply.ts";
import { secondSolver } from "./second-solve.ts";

/** Checks the cases side by side with a solver that says `reply`, and gives the results and the prompts. */
async function solved(cases, reply) {
  const prompts: string[] = [];
  const ask = async (_key, { messages }) => {
    prompts.push(messages[1].content);
    return { text: reply, finish: "stop" };
  };
  const job = { hasTemplate: false, asked: () => [{ role: "system", content: "You run the help desk." }] };
  const solve = secondSolver({ run: activeRun(), ask, tools: [] }, replyGrader({}), job);
  const results = await Promise.all(cases.map((each, index) => solve({ id: `${index}`, question: "Q?", ...each })));
  return { results, prompts };
}

const SUM = { kind: "number", reference: ["42"] };
const KING = { kind: "text", question: "Who is the king of France?", reference: ["France has no king"] };
const CALL = {
  kind: "tools",
  reference: [],
  tools: [{ name: "refund" }],
  calls: [{ name: "refund", arguments: { amount: 5 } }],
};

test.each([
  [SUM, '{\n"answerable": false,\n"answer": "42",\n}', "unanswerable", "42"],
  [SUM, '"answerable": false,\n"answer": 42', "unchecked", undefined],
  [SUM, "Answer: 42", "agreed", "42"],
  [KING, '{"answerable": false, "answer": "France has no king."}', "agreed", "France has no king."],
  [KING, '{"answerable": false, "answer": "Louis"}', "unanswerable", "Louis"],
  [{ kind: "json", reference: ['{"total":5}'] }, '{"answer": {"total": 5}}', "agreed", '{"total":5}'],
  [CALL, '{"answer": [{"name": "refund", "arguments": {"amount": 5}}]}', "agreed", expect.any(String)],
  [CALL, '{"answer": []}', "other-answer", "[]"],
  [{ ...CALL, calls: [] }, '{"answer": []}', "agreed", "[]"],
  [
    { kind: "choice", choices: ["x", "y", "z"], selectAll: true, reference: ["A", "C"] },
    '{"answer": ["C", "A"]}',
    "agreed",
    '["C","A"]',
  ],
  [{ ...KING, origin: { isUnanswerable: true } }, '{"answerable": false}', "agreed", undefined],
  [{ ...KING, origin: { isUnanswerable: true } }, '{"answer": "Louis"}', "other-answer", "Louis"],
])("a solution is compared with its case (%#)", async (testCase, reply, result, answer) => {
  const [checked] = (await solved([testCase], reply)).results;
  expect([checked.result, checked.answer]).toEqual([result, answer]);
});

test("cases are solved in one call that says their job once, and shows no reference", async () => {
  const reply =
    '{"answers": [{"n": 2, "answer": 41}, {"n": 1, "answer": 42}, {"n": 3, "answer": 42, "unique": false}]}';
  const { results, prompts } = await solved([SUM, SUM, SUM], reply);
  expect(results.map(({ result }) => result)).toEqual(["agreed", "other-answer", "ambiguous"]);
  expect(prompts).toHaveLength(1);
  expect(prompts[0].match(/help desk/g)).toHaveLength(1);
  expect(prompts[0]).not.toContain("42");
});
