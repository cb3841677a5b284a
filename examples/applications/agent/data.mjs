// Model-written requests to an assistant, put together by a seeded script.
import { dataset } from "../chance.mjs";

const tool = (name, types) => ({
  name,
  parameters: {
    type: "object",
    properties: Object.fromEntries(Object.entries(types).map(([field, type]) => [field, { type }])),
    required: Object.keys(types),
  },
});
const TOOLS = [
  tool("get_weather", { city: "string" }),
  tool("set_timer", { minutes: "number" }),
  tool("send_money", { to: "string", amount: "number" }),
  tool("book_table", { restaurant: "string", people: "number" }),
];
const CITIES = ["Paris", "Oslo", "Madrid", "Lagos", "Tokyo", "Lima", "Dublin", "Cairo", "Denver", "Perth", "Seoul"];
const PEOPLE = ["Maya", "Tom", "Priya", "Jonas", "Chen", "Fatima", "Luis", "Grace"];
const RESTAURANTS = ["Saffron", "Olivo", "Juniper", "Koya", "Ember", "Tamarind"];
const OPENERS = ["", "", "Hey, ", "Quick one: ", "When you get a moment, ", "OK, ", "I'm on the train, so "];
const ENDINGS = ["", "", " Thanks!", " Cheers.", " That would be a great help.", " I'm in a hurry."];
const SMALL_TALK = ["tell me a joke", "say hello", "remind me what you can do", "wish me luck"];
const call = (name, values) => ({ name, arguments: values });

/** Each gives a request's words and call. `changeable` names a number that the user may go back on. */
const REQUESTS = {
  weather({ pick, chance }, alone) {
    const city = pick(CITIES);
    const earlier = alone && chance(0.33) && pick([`I'm flying to ${city} soon.`, `My brother lives in ${city}.`]);
    const words = earlier
      ? pick([
          "check the weather there",
          "get me the local forecast",
          "see if it will rain over there",
          "look up the weather in that city",
        ])
      : pick([`check the weather in ${city}`, `get me the forecast for ${city}`, `see if it will rain in ${city}`]);
    return { words, call: call("get_weather", { city }), earlier };
  },
  timer({ pick, chance, between }, alone) {
    const [unit, minutes] =
      alone && chance(0.3)
        ? pick([
            ["hours", 60],
            ["hours", 60],
            ["seconds", 1 / 60],
          ])
        : ["minutes", 1];
    const count = { hours: between(2, 9), seconds: 30 * between(1, 8), minutes: between(2, 55) }[unit];
    const words = pick([`set a timer for ${count} ${unit}`, `start a countdown of ${count} ${unit}`]);
    const converted = unit !== "minutes";
    const values = { minutes: Math.round(2 * count * minutes) / 2 };
    return { words, call: call("set_timer", values), converted, changeable: !converted && "minutes" };
  },
  money({ pick, between }) {
    const [to, amount] = [pick(PEOPLE), between(5, 300)];
    const words = pick([
      `send $${amount} to ${to}`,
      `pay ${to} ${amount} dollars`,
      `transfer $${amount} to ${to} for lunch and coffee`,
    ]);
    return { words, call: call("send_money", { to, amount }), changeable: "amount" };
  },
  table({ pick, between }) {
    const [restaurant, people] = [pick(RESTAURANTS), between(2, 9)];
    const words = pick([
      `book a table for ${people} at ${restaurant}`,
      `get us a table at ${restaurant}, ${people} people`,
    ]);
    return { words, call: call("book_table", { restaurant, people }), changeable: "people" };
  },
};

function writeRequest(random) {
  const { pick, chance, between, several } = random;
  const second = chance(0.08);
  const requests = chance(0.05)
    ? []
    : several(Object.values(REQUESTS), second ? 2 : 1).map((write) => write(random, !second));
  const [first] = requests;
  const words =
    requests.map((request) => request.words).join(pick([" and ", ", then ", ". Also "])) || pick(SMALL_TALK);
  let correction = "";
  if (!second && first?.changeable && chance(0.1)) {
    first.call.arguments[first.changeable] += between(1, 5);
    correction = ` ${pick(["Actually, make that", "Sorry, I meant", "No wait,"])} ${first.call.arguments[first.changeable]}.`;
  }
  const sentence = `${pick(OPENERS)}${words}.`;
  const earlier =
    first?.earlier || (chance(0.12) && pick(["Good morning!", "I have a busy day ahead.", "Are you there?"]));
  return {
    row: {
      ...(earlier && {
        messages: [
          { role: "user", content: earlier },
          { role: "assistant", content: "How can I help?" },
        ],
      }),
      question: sentence[0].toUpperCase() + sentence.slice(1) + correction + pick(ENDINGS),
      tools: TOOLS,
      calls: requests.map((request) => request.call),
      device: pick(["phone", "speaker", "watch"]),
    },
    bugs: {
      "second requests": requests.length > 1,
      units: first?.converted,
      corrections: correction,
      "earlier turns": first?.earlier,
    },
  };
}

export const makeData = (seed) => dataset("agent", writeRequest, seed);
