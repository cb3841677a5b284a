# What `npm start` runs: a small real model, on a few of the built-in task families.
target: local:HuggingFaceTB/SmolLM2-360M-Instruct
families: [multiply, add, round, edit-string]
budget: 60
confirm-budget: 110
shrink-budget: 12
max-tokens: 48
