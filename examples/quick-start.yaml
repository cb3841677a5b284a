# What `npm start` runs: a small real model, on the built-in task families.
target: local:HuggingFaceTB/SmolLM2-360M-Instruct
budget: 100
max-tokens: 64
