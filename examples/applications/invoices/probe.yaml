target: module:app.mjs
seeds: [cases.jsonl]
budget: 500
