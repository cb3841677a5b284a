target: module:app.mjs
seeds: [cases.jsonl]
budget: 500
database: shop.db
