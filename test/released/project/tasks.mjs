const number = (random) => Math.floor(random() * 1e6);

export default [
  {
    name: "sum",
    params: { a: { min: 0, max: 9 } },
    render({ a }, random) {
      const b = number(random);
      return { question: `What is ${a} + ${b}?`, answer: a + b };
    },
  },
  {
    name: "copy",
    params: { place: ["meadow", "glacier", "orchard"] },
    render({ place }, random) {
      const word = `w${number(random)}`;
      return { question: `Copy the word seen at the ${place}: [${word}]`, answer: word };
    },
  },
];
