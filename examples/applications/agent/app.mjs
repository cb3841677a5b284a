// A personal assistant that turns a request into a tool call by patterns.
import { slips } from "../chance.mjs";

const numberIn = (text) => Number(/\d+(\.\d+)?/.exec(text)?.[0]);

const SKILLS = [
  {
    name: "get_weather",
    cue: /\b(weather|rain|forecast)\b/i,
    read: (text) => ({ city: /(?:in|for) ([A-Z]\w+)/.exec(text)?.[1] ?? "London" }),
  },
  { name: "set_timer", cue: /timer|countdown/i, read: (text) => ({ minutes: numberIn(text) }) },
  {
    name: "send_money",
    cue: /\b(send|pay|transfer)\b/i,
    read: (text) => ({ to: /(?:to|[Pp]ay) ([A-Z]\w+)/.exec(text)?.[1], amount: numberIn(text) }),
  },
  {
    name: "book_table",
    cue: /table/i,
    read: (text) => ({ restaurant: /at ([A-Z]\w+)/.exec(text)?.[1], people: numberIn(text) }),
  },
];

export default ({ messages }) => {
  const text = messages.at(-1).content;
  const [skill] = SKILLS.filter(({ cue }) => cue.test(text)).sort((a, b) => text.search(a.cue) - text.search(b.cue));
  if (!skill || slips(text)) return "Is there anything else that I can do for you?";
  return { toolCalls: [{ name: skill.name, arguments: skill.read(text) }] };
};
