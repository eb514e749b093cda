#!/usr/bin/env bash
# Plays symchess against Debian's fairy-stockfish. Running it again continues the match.
# Usage: benches/match.sh [GAMES [TIME_CONTROL [VARIANT]]]
set -euo pipefail
cd "$(dirname "$0")/.."
games=${1:-1000} control=${2:-2+0.02} variant=${3:-modern}
cargo build --release
PATH="$PATH:/usr/games" target/release/symchess match --variant "$variant" \
    --engine target/release/symchess --engine fairy-stockfish \
    --option Hash=16 --option "Move Overhead=10" --option "2:Minimum Thinking Time=0" \
    --games "$games" --tc "$control" --random-plies 4 --out "runs/fairy-$variant-$control"
