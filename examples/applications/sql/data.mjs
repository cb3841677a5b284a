// Model-written questions about the shop, put together by a seeded script.
import { dataset } from "../chance.mjs";
import { APOSTROPHE_NAMES, CITIES, COUPONS, dayOf, NAMES, STATUSES } from "./database.mjs";

const ORDER_QUESTIONS = [
  ["How many orders are there FILTERS?", "COUNT(*)"],
  ["Count the orders FILTERS.", "COUNT(*)"],
  ["What is the revenue of orders FILTERS?", "SUM(total)"],
  ["Give me the total value of orders FILTERS.", "SUM(total)"],
  ["What is the average size of orders FILTERS?", "AVG(total)"],
  ["List the ids of orders FILTERS.", "id"],
];
const CUSTOMER_QUESTIONS = [
  ["How many customers have orders FILTERS?", "COUNT(DISTINCT customer)"],
  ["How many different buyers have orders FILTERS?", "COUNT(DISTINCT customer)"],
  ["Find the number of customers with orders FILTERS.", "COUNT(DISTINCT customer)"],
];

const FILTERS = {
  customer({ pick, chance }) {
    const apostrophes = chance(0.25);
    const name = pick(apostrophes ? APOSTROPHE_NAMES : NAMES);
    const sql = `customer = '${name.replace("'", "''")}'`;
    return { words: `${pick(["placed by", "for customer"])} ${name}`, sql, bugs: { apostrophes } };
  },
  city({ pick }) {
    const city = pick(CITIES);
    return { words: `${pick(["in", "going to"])} ${city}`, sql: `city = '${city}'` };
  },
  status({ pick }) {
    const status = pick(STATUSES);
    return { words: `${pick(["marked", "with status"])} ${status}`, sql: `status = '${status}'` };
  },
  coupon({ pick, chance }) {
    const coupon = pick(COUPONS);
    if (chance(0.75)) return { words: `${pick(["with coupon", "using code"])} ${coupon}`, sql: `coupon = '${coupon}'` };
    const words = pick(["without a coupon", "with no coupon", "where the code is missing"]);
    return { words, sql: "coupon IS NULL", bugs: { "missing values": true } };
  },
  total({ pick, between }) {
    const [word, sign] = pick([
      ["over", ">"],
      ["above", ">"],
      ["under", "<"],
      ["below", "<"],
    ]);
    const amount = 10 * between(10, 40);
    return { words: `${word} $${amount}`, sql: `total ${sign} ${amount}` };
  },
  date({ pick, chance, between }) {
    const [from, to] = [dayOf(between(5, 14)), dayOf(between(15, 26))];
    const closed = chance(0.25);
    const range = `BETWEEN '${from}' AND '${to}'`;
    const [words, sql] = pick(
      closed
        ? [
            [`between ${from} and ${to}`, range],
            [`from ${from} through ${to}`, range],
            [`up to and including ${to}`, `<= '${to}'`],
          ]
        : [
            [`since ${from}`, `>= '${from}'`],
            [`before ${to}`, `< '${to}'`],
          ],
    );
    return { words, sql: `date(placed_at) ${sql}`, bugs: { "last day of a range": closed } };
  },
};

function writeQuestion(random) {
  const { pick, chance, several } = random;
  const distinct = chance(0.07);
  const [words, selection] = pick(distinct ? CUSTOMER_QUESTIONS : ORDER_QUESTIONS);
  const usable = Object.values(FILTERS).filter((write) => !(distinct && write === FILTERS.customer));
  const filters = several(usable, pick([1, 2, 2])).map((write) => write(random));
  return {
    row: {
      question: words.replace("FILTERS", () => filters.map((filter) => filter.words).join(" ")),
      reference: `SELECT ${selection} FROM orders WHERE ${filters.map(({ sql }) => sql).join(" AND ")}`,
      team: pick(["sales", "finance", "support"]),
    },
    bugs: Object.assign({ "repeated customers": distinct }, ...filters.map(({ bugs }) => bugs)),
  };
}

export const makeData = (seed) => dataset("sql", writeQuestion, seed);
