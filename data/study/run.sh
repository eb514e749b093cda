#!/usr/bin/env bash
# Plays the study of Russian Symmetrical Chess, and puts each part's tables, plots and settings in a
# folder beside this script. The games stay in runs/study, and running it again continues them.
#
# Usage: data/study/run.sh [PART...]    with any of: ladder rules readings method odds
#
# Each part stands alone. SHRINK=100 tries the script with a hundredth of the games, and leaves the
# results in runs/study-100/results.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."

all_parts=(ladder rules readings method odds)
[[ $# -gt 0 ]] || set -- "${all_parts[@]}"
for part; do
    [[ " ${all_parts[*]} " == *" $part "* ]] || { echo "no part is named $part: try ${all_parts[*]}" >&2 && exit 2; }
done
shrink=${SHRINK:-1}
[[ $shrink =~ ^[1-9][0-9]{0,2}$ ]] || { echo "SHRINK must be from 1 to 999, not $shrink" >&2 && exit 2; }

cargo build --release
symchess=$PWD/target/release/symchess
base_nodes=1000
work=$PWD/runs/study results=$here
if [[ $shrink != 1 ]]; then
    work+=-$shrink results=$work/results
fi
mkdir -p "$work"
# A report labels a repeated arm with its folder, so the folders' names must be short.
cd "$work"

shrunk() { echo $((($1 + shrink - 1) / shrink)); }

# play FOLDER VARIANT GAMES NODES [FLAG...]
play() {
    echo "== $1" >&2
    "$symchess" balance --out "$1" --variant "$2" --games "$(shrunk "$3")" --nodes "$4" \
        --openings near-best --weights linear --replicates 1 "${@:5}" >/dev/null
}

# Parts share these games, which the first to need them plays.
play_baseline() { play "$1" "$1" 10000 "$base_nodes" --doubling "$(shrunk 400)"; }

# publish NAME BASELINE FOLDER...
publish() {
    local report=reports/$1 kept=$results/$1 folder
    "$symchess" report --baseline "$2" --out "$report" --svg "${@:3}"
    mkdir -p "$kept/settings"
    cp "$report"/{summary,comparison,terminations,rule_usage,drama,openings,doubling}.csv "$kept"
    cp "$report"/difference-in-draw-rate.svg "$report/wins-draws-and-losses.svg" "$kept"
    python3 "$here/repeats.py" "${@:3}" >"$kept/repeats.csv"
    for folder in "${@:3}"; do
        cp "$folder/run.json" "$kept/settings/$folder.json"
    done
}

# keep_values NAME ARGUMENT...
keep_values() {
    "$symchess" values --out "values/$1.csv" "${@:2}"
    mkdir -p "$results/values"
    cp "values/$1".*csv "$results/values"
}

# The three games against each other, as play gets stronger.
ladder() {
    local variant folders=()
    for variant in russian modern chess; do
        play_baseline "$variant"
        play "$variant-4000" "$variant" 2000 4000
        play "$variant-16000" "$variant" 600 16000
        folders+=("$variant"{,-4000,-16000})
    done
    publish ladder chess "${folders[@]}"
    cp reports/ladder/draw-rate-by-budget.svg "$results/ladder"
    keep_values modern-regression modern
    keep_values chess-regression chess
}

# What each rule does. Arms with a switch play with the weights of russian.
rules() {
    play_baseline russian
    play plain9 plain9 5000 "$base_nodes"
    play no-shift russian+bishop.shift=none 5000 "$base_nodes"
    play no-veterans russian+pawn.veteran_rank=0 5000 "$base_nodes"
    play russian-minister russian-minister 5000 "$base_nodes"
    publish rules russian russian plain9 no-shift no-veterans russian-minister
    python3 "$here/bishops.py" russian >bishops.csv
    cp bishops.csv reports/rules/rule_times.csv "$results/rules"

    # The veteran is meant to make up for the longer board, so these are also set against the shorter one.
    play_baseline chess
    publish board chess chess plain9 no-veterans russian
    cp reports/board/{difference-in-length-in-plies,game-length}.svg "$results/board"

    keep_values russian-regression russian no-veterans
    keep_values russian-minister-regression russian-minister
}

# Whether the points that the game's description leaves open matter.
readings() {
    local closest_call=pawn.veteran_captures=diagonal switch
    local others=(
        bishop.shift=once-per-side bishop.shift_captures=true
        promotion.lost_only=false promotion.without_vacancy=blocked promotion.optional=true
        castling.king_steps=3 castling.king_steps=0
    )
    play_baseline russian
    play "$closest_call" "russian+$closest_call" 6000 "$base_nodes"
    for switch in "${others[@]}"; do
        play "$switch" "russian+$switch" 3000 "$base_nodes"
    done
    publish readings russian russian "$closest_call" "${others[@]}"
}

# Whether the method finds published differences, finds none where there is none, and bears other openings.
method() {
    local experiments=(torpedo no-castling pawn-back) variant
    play_baseline chess
    for variant in "${experiments[@]}"; do
        play "$variant" "$variant" 5000 "$base_nodes"
    done
    publish method chess chess "${experiments[@]}"
    python3 "$here/halves.py" "$symchess" chess "$(shrunk 200)" >halves.csv
    cp halves.csv "$results/method"

    # With one seed, these would share their first moves with the baseline and with each other.
    play margin-10 chess 5000 "$base_nodes" --seed 2 --opening-margin 10
    play margin-100 chess 5000 "$base_nodes" --seed 3 --opening-margin 100
    play plies-20 chess 5000 "$base_nodes" --seed 4 --opening-plies 20
    publish sampling chess chess margin-10 margin-100 plies-20
}

# Piece values from material odds, beside a regression on games of the same budget.
odds() {
    keep_values modern-odds --variant modern --games "$(shrunk 1000)" --nodes 300 --weights linear
}

for part; do
    "$part"
done
