#!/usr/bin/env bash
# Makes the shipped networks, by one recipe for all variants. Running it again continues it.
#
# Each variant has three lines of descent. In each generation their networks play, and each then learns
# from its own sample of all that networks have played.
# SYMCHESS names a binary to use in place of building one.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${SYMCHESS:-} ]] || cargo build --release
symchess=${SYMCHESS:-target/release/symchess}
work=runs/networks

# play VARIANT WEIGHTS GAMES SEED [FLAG...]
play() {
    "$symchess" selfplay --variant "$1" --weights "$2" --games "$3" --seed "$4" "${@:5}" \
        --nodes 400 --adjudicate --format none --out "$work/$1/games-$4" >/dev/null
    folders+=("$work/$1/games-$4")
}

# network VARIANT GENERATION LINE
network() { if (($2 == 0)); then echo linear; else echo "$work/$1/$2-$3.safetensors"; fi; }

# generation NUMBER GAMES_OF_EACH_PLAYER GENERATION_TO_START_FROM [TRAINING_FLAG...]
generation() {
    local variant line out folders earlier
    for variant in russian modern chess; do
        folders=()
        if (($1 == 1)); then
            play "$variant" linear "$2" 1
            play "$variant" linear "$2" 2
        else
            for ((earlier = 2; earlier < $1; earlier++)); do
                folders+=("$work/$variant/games-$earlier"{1,2,3})
            done
            for line in 1 2 3; do
                play "$variant" "$(network "$variant" $(($1 - 1)) "$line")" "$2" "$1$line"
            done
        fi
        for line in 1 2 3; do
            out=$(network "$variant" "$1" "$line")
            [[ -e $out ]] || "$symchess" train "${folders[@]}" --sample 0.9 --seed "$1$line" \
                --weights "$(network "$variant" "$3" "$line")" "${@:4}" --out "$out"
        done
    done
}

# The last generation adds Chess960, and all variants learn together from the new games alone.
last_generation() {
    local variant line folders=() flags=(--soft-nodes --random-plies 4 --win-score 700)
    mkdir -p "$work/fischerandom"
    for line in 1 2 3; do
        cp "$(network chess 4 "$line")" "$(network fischerandom 4 "$line")"
        for variant in russian:3700 modern:1800 chess:200 fischerandom:4200; do
            play "${variant%:*}" "$(network "${variant%:*}" 4 "$line")" "${variant#*:}" "5$line" "${flags[@]}"
        done
    done
    for line in 1 2 3; do
        "$symchess" train "${folders[@]}" --sample 0.9 --seed "5$line" --weights "$(network '{variant}' 4 "$line")" \
            --horizon 3 --result-weight 0.01 --weight-decay 1 --learning-rate 0.0003 --epochs 2 \
            --out "$(network '{variant}' 5 "$line")"
        for variant in russian modern chess; do
            cp "$(network "$variant" 5 "$line")" "data/networks/$variant-$line.safetensors"
        done
    done
}

# Once a network plays, its scores teach more than the games' results do.
later=(--horizon 3 --result-weight 0.01 --weight-decay 3)
generation 1 10000 0
generation 2 12000 1 "${later[@]}"
# These learn from games that their players have seen, so they start afresh.
generation 3 12000 0 "${later[@]}" --epochs 4
generation 4 12000 0 "${later[@]}" --epochs 4
last_generation
