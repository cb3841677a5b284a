// An invoice extractor made of regular expressions.
import { slips } from "../chance.mjs";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const iso = (year, month, day) => [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");

function dateIn(text) {
  const named = /(\d+) ([A-Z][a-z]{2})[a-z]* (\d{4})/.exec(text);
  if (named) return iso(named[3], MONTHS.indexOf(named[2]) + 1, named[1]);
  const numeric = /(\d\d)[./](\d\d)[./](\d{4})/.exec(text);
  return numeric ? iso(numeric[3], numeric[1], numeric[2]) : /\d{4}-\d\d-\d\d/.exec(text)?.[0];
}

export default ({ messages }) => {
  const text = messages.at(-1).content;
  const total = /^(?:Total|Amount due|Balance)\D*([\d.,]+)/m.exec(text)?.[1] ?? "";
  const number = /[A-Z]{2,3}-\d+/.exec(text)?.[0];
  return JSON.stringify({
    vendor: /^(?:From|Supplier|Issued by): ([\w &.]*)/m.exec(text)?.[1].trim(),
    number: slips(text) ? number?.slice(0, -1) : number,
    date: dateIn(text),
    total: Number.parseFloat(total.replaceAll(",", "")),
    currency: /EUR|€/.test(text) ? "EUR" : /GBP|£/.test(text) ? "GBP" : "USD",
  });
};
