import { allParts, only, parts, type Solver } from "./solver.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEK = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** The dates in a text as day numbers, by the leap-year rule and without Date. */
function dayNumbers(text: string) {
  const iso = allParts(text, /(\d{4})-(\d\d)-(\d\d)/g).map((date) => date.map(Number));
  const worded = allParts(text, /([A-Z]\w\w)\w* (\d+), (\d{4})/g).map(([m, d, y]) => [+y, MONTHS.indexOf(m) + 1, +d]);
  return [...iso, ...worded].map(([year, month, day]) => {
    const last = month > 2 ? year : year - 1;
    const leapDays = Math.floor(last / 4) - Math.floor(last / 100) + Math.floor(last / 400);
    return 365 * year + leapDays + [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334][month - 1] + day;
  });
}

function minutesOf(text: string) {
  const [hour, minute, half] = parts(text, /(\d+):(\d\d)(?: ([AP])M)?/);
  return (half ? (+hour % 12) + (half === "P" ? 12 : 0) : +hour) * 60 + +minute;
}

function signedDays(question: string) {
  const [days, direction] = parts(question, /(\d+) days? (after|before)/);
  return direction === "after" ? +days : -days;
}

export const timeSolvers: Record<string, Solver> = {
  "shift-date": (question, choices) =>
    only(choices.filter((choice) => dayNumbers(choice)[0] - dayNumbers(question)[0] === signedDays(question))),
  "days-between": (question) => dayNumbers(question).reduce((start, end) => end - start),
  weekday(question, choices) {
    const start = WEEK.indexOf(parts(question, / a (\w+)\?/)[0]);
    return only(choices.filter((choice) => (WEEK.indexOf(choice) - start - signedDays(question)) % 7 === 0));
  },
  "clock-time"(question, choices) {
    let time = minutesOf(question);
    for (const [direction, count, unit] of allParts(question, /(forward|back) (\d+) (hour|minute)/g)) {
      time += (direction === "back" ? -count : +count) * (unit === "hour" ? 60 : 1);
    }
    return only(choices.filter((choice) => (minutesOf(choice) - time) % 1440 === 0));
  },
};
