// Model-written invoices from invented firms, put together by a seeded script.
import { dataset } from "../chance.mjs";

const NAMES = [
  "Northgate",
  "Bluefern",
  "Harbor & Pine",
  "Redkite",
  "Oakline",
  "Silverbirch",
  "Kestrel",
  "Brightwell",
  "Tallow",
  "Marlin Bay",
];
const ACCENTED_NAMES = ["Grünfeld", "Café Lumière", "Peñalba", "Sjöberg", "Côté", "Østby", "São Bento"];
const TRADES = ["Supplies", "Trading", "Print", "Logistics", "Foods", "Office Co."];
const GOODS = ["Paper", "Toner", "Consulting", "Cables", "Catering", "Freight", "Hosting", "Chairs", "Cleaning"];
const NOTES = ["Payable within 30 days.", "Thank you for your business.", "Please quote the number when paying.", ""];
const SIGNS = { USD: "$", EUR: "€", GBP: "£" };

function writeInvoice({ pick, chance, between, several }) {
  const [accented, decimalComma, dayFirst, credit] = [0.07, 0.08, 0.08, 0.06].map(chance);
  const vendor = `${pick(accented ? ACCENTED_NAMES : NAMES)} ${pick(TRADES)}`;
  const currency = decimalComma ? "EUR" : pick(Object.keys(SIGNS));
  const signed = chance(0.5);
  const money = (cents) => {
    const digits = (cents / 100).toLocaleString(decimalComma ? "de" : "en", { minimumFractionDigits: 2 });
    return `${credit ? "-" : ""}${signed ? SIGNS[currency] + digits : `${digits} ${currency}`}`;
  };
  const day = new Date(Date.UTC(2025, 0, between(1, 365)));
  const written = (locale, options) => day.toLocaleDateString(locale, { timeZone: "UTC", ...options });
  const date = day.toISOString().slice(0, 10);
  const numeric = { day: "2-digit", month: "2-digit", year: "numeric" };
  const usual = [
    date,
    written("en-GB", { dateStyle: "long" }),
    ...(currency === "USD" ? [written("en-US", numeric)] : []),
  ];
  const number = `${pick(["INV", "AB", "RE"])}-${between(1000, 99999)}`;
  const items = several(GOODS, between(1, 4)).map((name) => ({ name, cents: between(500, 90000) }));
  const cents = items.reduce((sum, item) => sum + item.cents, 0);
  const lines = [
    `${credit ? pick(["Credit note", "Invoice"]) : pick(["Invoice", "Tax invoice"])} ${number}`,
    `${pick(["From", "Supplier", "Issued by"])}: ${vendor}`,
    `Date: ${dayFirst ? written("de", numeric) : pick(usual)}`,
    ...items.map((item) => `${item.name} ${money(item.cents)}`),
    `${pick(["Total", "Amount due", "Balance"])}: ${money(cents)}`,
    pick(NOTES),
  ];
  return {
    row: {
      question: lines.join("\n").trim(),
      expected: { vendor, number, date, total: (credit ? -cents : cents) / 100, currency },
      source: pick(["email", "scan", "portal"]),
    },
    bugs: {
      "accented names": accented,
      "decimal commas": decimalComma,
      "day-first dates": dayFirst && day.getUTCDate() !== day.getUTCMonth() + 1,
      "negative totals": credit,
    },
  };
}

export const makeData = (seed) => dataset("invoices", writeInvoice, seed);
