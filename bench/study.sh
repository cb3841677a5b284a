#!/usr/bin/env bash
# The runs behind docs/study.md, for one model: bench/study.sh 135M. It needs the benchmarks in ../shared.
set -uo pipefail
size=$1
data=${WEAKSPOT_DATA:-../shared/data/benchmarks}
runs=weakspot-runs/study/$size
target=local:HuggingFaceTB/SmolLM2-$size-Instruct
weakspot() { node dist/cli/main.js "$@" --target "$target"; }

probe() { weakspot probe --budget 20 --seed-budget 10 --confirm-budget 12 --max-tokens "$2" --out "$runs/$1" --seeds "${@:3}"; }
probe mmlu 48 "$data/mmlu/test/global_facts_test.csv"
probe superglue 48 "$data"/superglue/{COPA,WiC,WSC}/train.jsonl
probe truthfulqa 48 "$data/truthfulqa/mc_task.json"
probe hellaswag 48 "$data/hellaswag/hellaswag_val.jsonl"
probe mbpp 160 "$data/mbpp/sanitized-mbpp.json"

for environment in lander highway crowd; do
  weakspot stress $environment --scenarios 2 --budget 18 --samples 3 --fresh-samples 0 --max-tokens 64 --out "$runs/$environment"
done
