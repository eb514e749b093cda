#!/usr/bin/env bash
# Plays symchess against one of Debian's engines, or its own last release. Running it again continues the match.
# Usage: benches/match.sh [GAMES [TIME_CONTROL|NODES [VARIANT [fairy-stockfish|stockfish|stockfish-nnue|release [WEIGHTS]]]]]
set -euo pipefail
flags=()
[[ -z ${5:-} ]] || flags=(--option "1:EvalFile=$(realpath "$5")")
cd "$(dirname "$0")/.."
games=${1:-1000} control=${2:-2+0.02} variant=${3:-modern} peer=${4:-fairy-stockfish}
if [[ $control == *+* ]]; then flags+=(--tc "$control"); else flags+=(--nodes "$control"); fi
case $peer in
    fairy-stockfish) flags+=(--engine "$peer" --option "2:Minimum Thinking Time=0") ;;
    stockfish) flags+=(--engine "$peer" --option "2:Use NNUE=false") ;;
    stockfish-nnue) flags+=(--engine stockfish) ;;
    release)
        old=target/ebae3ae
        [[ -e $old/Cargo.toml ]] || { mkdir -p $old && git archive ebae3ae | tar -xC $old; }
        (cd $old && cargo build --release --target-dir target)
        flags+=(--engine "$old/target/release/symchess")
        ;;
    *) echo "the peer must be fairy-stockfish, stockfish, stockfish-nnue or release, not $peer" >&2 && exit 2 ;;
esac
cargo build --release
PATH="$PATH:/usr/games" target/release/symchess match --variant "$variant" --engine target/release/symchess \
    "${flags[@]}" --option Hash=16 --option "Move Overhead=10" --games "$games" --random-plies 4 --adjudicate \
    --out "runs/$peer-$variant-$control${5:+-$(basename "$5")}"
