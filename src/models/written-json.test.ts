import fc from "fast-check";
import { expect, test } from "vitest";
import { numberedAnswers, writtenObjectIn } from "./written-json.ts";

test.each([
  ['{"answerable": false, "unique": true,}', { answerable: false, unique: true }],
  ["Here:\n```json\n{'title': 'Sums', done: True}\n```", { title: "Sums", done: true }],
  [
    String.raw`{"q": "\frac{1}{2} \times \sqrt{2} \neq \beta"}`,
    { q: String.raw`\frac{1}{2} \times \sqrt{2} \neq \beta` },
  ],
  [
    String.raw`{"q": "\\frac{1}{2}\nnext\ttotal \u00e9 \underline{x}"}`,
    { q: "\\frac{1}{2}\nnext\ttotal é \\underline{x}" },
  ],
  ['{"answer": "4"} since the set {x: x > 1} is open', { answer: "4" }],
  ["The set {1, 2} has two members.", undefined],
])("%s is read as it was meant", (text, record) => {
  expect(writtenObjectIn(text)).toEqual(record);
});

test("correct JSON of printable text is read unchanged", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (texts) => {
      expect(writtenObjectIn(`So: ${JSON.stringify({ texts })}`)).toEqual({ texts });
    }),
    { seed: 1 },
  );
});

test.each([
  ['{"answers": [{"n": 2, "a": "y"}, {"n": 1, "a": "x"},]}', ["x", "y"]],
  ['Here are the cases.\n```json\n{"answers":[\n{"n":1,"a":"x"},\n{"n":2,"a":"y"},\n]}\n```', ["x", "y"]],
  ['[{"n": "1", "a": "x"}]', ["x", undefined]],
  ['{"n": 1, "a": "x"}\n{"n": 2, "a": "y"}', ["x", "y"]],
  ['{"answers": [{"n": 1, "a": "x"}, {"n": 2, "a": "cut of', ["x", undefined]],
  ['{"answers": [{"n": 1, "a": "x"}, {"n": 1, "a": "z"}, {"n": 2, "a": "y"}]}', [undefined, "y"]],
  ['{"a": "x"}', [undefined, undefined]],
])("the numbered answers in %s", (text, answers) => {
  expect(numberedAnswers(text, 2).map((each) => each?.a)).toEqual(answers);
});
