import { MONTHS } from "./terms.ts";

const MONTH = `(${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|")}|sept)\\.?`;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const DATE = new RegExp(
  String.raw`\b(?:(\d{4})[-/](\d\d?)[-/](\d\d?)|${MONTH} (?:the )?${DAY},? (\d{4})|${DAY}[ -](?:of )?${MONTH},?[ -](\d{4}))\b`,
  "gi",
);
const BEFORE_DATE = /^(?:on )?(?:[a-z]{3,6}day,? )?(?:the )?/i;

/** Writes every full date as `5 march 2024`. `03/05/2024` stays, since it can be read two ways. */
export function spellOutDates(text: string): string {
  return text.replace(DATE, (whole, year1, month1, day1, month2, day2, year2, day3, month3, year3) => {
    const name: string | undefined = (month2 ?? month3)?.slice(0, 3).toLowerCase();
    const month = name ? MONTHS.find((entry) => entry.startsWith(name)) : MONTHS[month1 - 1];
    return month ? `${Number(day1 ?? day2 ?? day3)} ${month} ${year1 ?? year2 ?? year3}` : whole;
  });
}

/** The date that a text is, in one form. */
export function parseDate(text: string): string | undefined {
  const bare = text.replace(BEFORE_DATE, "");
  return bare.match(DATE)?.[0] === bare ? spellOutDates(bare) : undefined;
}
