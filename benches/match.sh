#!/usr/bin/env bash
# Plays symchess against one of Debian's engines, or its own first release. Running it again continues the match.
# Usage: benches/match.sh [GAMES [TIME_CONTROL|NODES [VARIANT [fairy-stockfish|stockfish|release [WEIGHTS]]]]]
set -euo pipefail
flags=()
[[ -z ${5:-} ]] || flags=(--option "1:EvalFile=$(realpath "$5")")
cd "$(dirname "$0")/.."
games=${1:-1000} control=${2:-2+0.02} variant=${3:-modern} peer=${4:-fairy-stockfish}
if [[ $control == *+* ]]; then flags+=(--tc "$control"); else flags+=(--nodes "$control"); fi
case $peer in
    fairy-stockfish) flags+=(--engine "$peer" --option "2:Minimum Thinking Time=0") ;;
    stockfish) flags+=(--engine "$peer" --option "2:Use NNUE=false") ;;
    release)
        old=target/9222bc8
        [[ -e $old/Cargo.toml ]] || { mkdir -p $old && git archive 9222bc8 | tar -xC $old; }
        (cd $old && cargo build --release --target-dir target)
        flags+=(--engine "$old/target/release/symchess")
        ;;
    *) echo "the peer must be fairy-stockfish, stockfish or release, not $peer" >&2 && exit 2 ;;
esac
cargo build --release
PATH="$PATH:/usr/games" target/release/symchess match --variant "$variant" --engine target/release/symchess \
    "${flags[@]}" --option Hash=16 --option "Move Overhead=10" --games "$games" --random-plies 4 --adjudicate \
    --out "runs/$peer-$variant-$control${5:+-$(basename "$5")}"
