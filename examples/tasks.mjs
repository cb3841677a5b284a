// Two task families for a shop's assistant. Use them with: weakspot probe --tasks examples/tasks.mjs --target MODEL

const between = (random, min, max) => min + Math.floor(random() * (max - min + 1));

export default [
  {
    name: "order-total",
    params: { lines: { min: 1, max: 8 }, shipping: ["free", "charged"] },
    render({ lines, shipping }, random) {
      const items = Array.from({ length: lines }, () => ({
        count: between(random, 1, 9),
        price: between(random, 2, 40),
      }));
      const fee = shipping === "charged" ? between(random, 3, 9) : 0;
      const order = items.map(({ count, price }) => `${count} at $${price} each`).join(", ");
      return {
        question: `An order has these items: ${order}. Shipping is ${fee ? `$${fee}` : "free"}. What is the total in dollars?`,
        answer: items.reduce((total, { count, price }) => total + count * price, fee),
      };
    },
  },
  {
    name: "return-window",
    params: { daysFromLimit: { min: 1, max: 10 }, limitIn: ["days", "weeks"] },
    render({ daysFromLimit, limitIn }, random) {
      const weeks = between(random, 2, 12);
      const isInTime = random() < 0.5;
      const age = weeks * 7 + (isInTime ? -daysFromLimit : daysFromLimit);
      const limit = limitIn === "weeks" ? `${weeks} weeks` : `${weeks * 7} days`;
      return {
        question: `Returns are accepted within ${limit} of purchase. I bought a lamp ${age} days ago. Can I return it?`,
        answer: isInTime ? "yes" : "no",
      };
    },
  },
];
