#!/usr/bin/env bash
# Makes the general network. Running it again continues it.
#
# In each generation the network so far plays new random variants, and a new one then learns from all the games.
# SYMCHESS names a binary to use in place of building one.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${SYMCHESS:-} ]] || cargo build --release
symchess=${SYMCHESS:-target/release/symchess}
work=runs/general
folders=()

# play VARIANT WEIGHTS GAMES NODES SEED
play() {
    local out
    out=$work/games/$5-$(basename "$1" .toml)
    "$symchess" selfplay --variant "$1" --weights "$2" --games "$3" --nodes "$4" --soft-nodes --seed "$5" \
        --random-plies 6 --adjudicate --max-plies 400 --format none --out "$out" >/dev/null
    folders+=("$out")
}

# train NUMBER
train() {
    [[ -e $work/$1.safetensors ]] || "$symchess" train "${folders[@]}" --general --weights untuned --units 64 \
        --horizon 10 --result-weight 0.08 --weight-decay 0.7 --out "$work/$1.safetensors"
}

# generation NUMBER VARIANTS GAMES NODES [BUILT_IN...]
generation() {
    local variant
    python3 data/random_variants.py "$symchess" "$work/variants" "$1" "$2"
    for variant in "$work/variants/random-$1"-*.toml "${@:5}"; do
        play "$variant" "$work/$(($1 - 1)).safetensors" "$3" "$4" "$1"
    done
}

# Weak games favour the fox, though the hounds win, so they would teach the wrong thing.
mapfile -t built_in < <(basename -s .toml data/variants/*.toml | grep -vx fox-and-hounds)

# The shipped networks teach what all variants have in common.
for variant in russian modern chess fischerandom; do
    play "$variant" network 16000 130 0
done
train 0
generation 1 100 250 100 "${built_in[@]}"
train 1
generation 2 150 160 100
train 2
generation 3 140 250 80 "${built_in[@]}"
train 3
# These are the least like chess, and need more games than the others.
for variant in "${built_in[@]}"; do
    case $variant in
    *shogi | *house | *xiangqi | janggi* | makruk | shatranj | sittuyin | antichess | losers)
        play "$variant" "$work/3.safetensors" 2000 150 4
        ;;
    esac
done
train 4
cp "$work/4.safetensors" data/networks/general.safetensors
