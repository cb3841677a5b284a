// An invented shop, filled by a seeded script.
import { rmSync } from "node:fs";
import Database from "libsql";
import { seeded } from "../chance.mjs";

export const NAMES = ["Patel", "Novak", "Garcia", "Kim", "Okafor", "Larsen", "Rossi", "Haddad", "Weber", "Silva"];
export const APOSTROPHE_NAMES = ["O'Brien", "D'Souza", "O'Neill", "N'Diaye"];
export const CITIES = ["Leeds", "Bristol", "Glasgow", "Cardiff", "York", "Derby"];
export const STATUSES = ["pending", "shipped", "returned"];
export const COUPONS = ["SPRING", "WELCOME", "VIP"];
export const dayOf = (number) => new Date(Date.UTC(2025, 2, number)).toISOString().slice(0, 10);

export function writeDatabase(path) {
  const { pick, between, chance } = seeded("shop");
  rmSync(path, { force: true });
  const database = new Database(path);
  database.exec("CREATE TABLE orders (id INTEGER PRIMARY KEY, customer, city, status, coupon, total, placed_at)");
  const insert = database.prepare("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?)");
  database.transaction(() => {
    for (let id = 1; id <= 4000; id++) {
      const placedAt = `${dayOf(between(1, 30))} ${between(10, 21)}:${between(10, 59)}`;
      const coupon = chance(0.4) ? null : pick(COUPONS);
      insert.run([
        id,
        pick([...NAMES, ...APOSTROPHE_NAMES]),
        pick(CITIES),
        pick(STATUSES),
        coupon,
        between(5, 500),
        placedAt,
      ]);
    }
  })();
  database.close();
}
