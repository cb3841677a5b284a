// Your own system as the target: weakspot probe --target module:examples/my-system.mjs --families add
// This one stands in for a model. It is a calculator with a bug: it reads only the first three terms.
export default async ({ messages }) => {
  const [question] = messages.at(-1).content.split("\n");
  const terms = question.replaceAll(" ", "").match(/[-+]?\d+/g) ?? [];
  return `Answer: ${terms.slice(0, 3).reduce((sum, term) => sum + Number(term), 0)}`;
};
