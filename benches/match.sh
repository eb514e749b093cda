#!/usr/bin/env bash
# Plays symchess against one of Debian's engines. Running it again continues the match.
# Usage: benches/match.sh [GAMES [TIME_CONTROL [VARIANT [fairy-stockfish|stockfish [WEIGHTS]]]]]
set -euo pipefail
weights=()
[[ -z ${5:-} ]] || weights=(--option "1:EvalFile=$(realpath "$5")")
cd "$(dirname "$0")/.."
games=${1:-1000} control=${2:-2+0.02} variant=${3:-modern} peer=${4:-fairy-stockfish}
case $peer in
    fairy-stockfish) setting="Minimum Thinking Time=0" ;;
    stockfish) setting="Use NNUE=false" ;;
    *) echo "the peer must be fairy-stockfish or stockfish, not $peer" >&2 && exit 2 ;;
esac
cargo build --release
PATH="$PATH:/usr/games" target/release/symchess match --variant "$variant" \
    --engine target/release/symchess --engine "$peer" \
    --option Hash=16 --option "Move Overhead=10" --option "2:$setting" "${weights[@]}" \
    --games "$games" --tc "$control" --random-plies 4 --out "runs/$peer-$variant-$control${5:+-$(basename "$5")}"
