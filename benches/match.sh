#!/usr/bin/env bash
# Plays symchess against Fairy-Stockfish or Stockfish. Running it again continues the match.
# Usage: benches/match.sh [GAMES [TIME_CONTROL|NODES [VARIANT [PEER [WEIGHTS]]]]]
# PEER is a program's name or path. It plays without a network, unless you add -nnue to that.
set -euo pipefail
games=${1:-1000} control=${2:-2+0.02} variant=${3:-modern} peer=${4:-fairy-stockfish}
program=$(PATH="$PATH:/usr/games" command -v "${peer%-nnue}") || { echo "cannot find ${peer%-nnue}" >&2 && exit 2; }
program=$(realpath "$program")
greeting=$("$program" <<<uci)
flags=()
[[ $peer == *-nnue || $greeting != *"name Use NNUE "* ]] || flags+=(--option "2:Use NNUE=false")
# A peer that has this option would otherwise lose fast games on time.
[[ $greeting != *"name Minimum Thinking Time "* ]] || flags+=(--option "2:Minimum Thinking Time=0")
[[ -z ${5:-} ]] || flags+=(--option "1:EvalFile=$(realpath "$5")")
if [[ $control == *+* ]]; then flags+=(--tc "$control"); else flags+=(--nodes "$control"); fi
cd "$(dirname "$0")/.."
cargo build --release
target/release/symchess match --variant "$variant" --engine target/release/symchess --engine "${program@Q}" \
    "${flags[@]}" --option Hash=16 --option "Move Overhead=10" --games "$games" --random-plies 4 --adjudicate \
    --out "runs/$(basename "$peer")-$variant-$control${5:+-$(basename "$5")}"
