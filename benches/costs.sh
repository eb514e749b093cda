#!/usr/bin/env bash
# Prints the table of time and memory in docs/performance.md. Needs GNU time and an idle machine.
# Usage: benches/costs.sh SYMCHESS
set -euo pipefail
symchess=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# An empty cache, so that the times include the learning.
export SYMCHESS_CACHE=$scratch/cache

row() {
    command time --format "%e %M" --output used "$symchess" "$@" >log 2>&1 || { cat log >&2 && exit 1; }
    awk -v line="$*" '{ printf "| `%s` | %.0f s | %.0f MB |\n", line, $1, $2 * 1024 / 1e6 }' used
}

printf '| command | time | peak memory |\n| --- | ---: | ---: |\n'
row balance
row learn --variant capablanca
row balance --variant russian --games 100000 --nodes 10 --out many
row report many
row selfplay --games 400 --nodes 1000 --out deep
row selfplay --games 10000 --nodes 10 --dedup --out data
row tune data --out weights.toml
row train data --out network.safetensors
row selfplay --games 100000 --nodes 10 --dedup --out data
row tune --variant capablanca --out capablanca.toml
row endgame build --men 4 --variant chess --tables chess
row endgame build --men 4 --variant russian --tables russian
