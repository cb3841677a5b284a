// Twenty task families of sums. Each has one weak spot, since the provider errs when `second` is above 820.
export default Array.from({ length: 20 }, (_, index) => ({
  name: `sums-${index}`,
  params: { digits: { min: 4, max: 9 }, second: { min: 100, max: 899 }, opening: ["Quick:", "Please:", "Next:"] },
  render({ digits, second, opening }, random) {
    const first = Math.floor((1 + 9 * random()) * 10 ** (digits - 1));
    return { question: `${opening} What is ${first} + ${second}?`, answer: first + second };
  },
}));
