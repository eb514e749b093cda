#!/usr/bin/env bash
# Plays the study, and puts each part's tables in a folder beside this script. The games stay in
# runs/study, and running the script again continues them.
#
# Usage: data/study/run.sh [PART...]
# The parts: ladder neutral minister openings sweep alphazero cures veteran endings worth site
#
# questions.csv was fixed before any game was played. It lists each comparison, and the smallest difference
# that would matter. The games are enough to show such a difference, or to rule it out, at 1,000 nodes a move.
#
# SHRINK=50 tries the script with a fiftieth of the work, and leaves the results in runs/study-50/results.
# SYMCHESS names the binary to use. Without it, the script builds the commit that played the study.
set -euo pipefail

commit=8852430
all_parts=(ladder neutral minister openings sweep alphazero cures veteran endings worth site)
declare -A switches=(
    [no-cure]=bishop.shift=none
    [swap]=bishop.shift=none+bishop.swap=true
    [conversion]=bishop.shift=conversion
    [no-veterans]=pawn.veteran_rank=0
    [diagonal-veteran]=pawn.veteran_captures=diagonal
    [capturing-shift]=bishop.shift_captures=true
)

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
[[ $# -gt 0 ]] || set -- "${all_parts[@]}"
for part; do
    [[ " ${all_parts[*]} " == *" $part "* ]] || { echo "no part is named $part: try ${all_parts[*]}" >&2 && exit 2; }
done
shrink=${SHRINK:-1}
[[ $shrink =~ ^[1-9][0-9]{0,2}$ ]] || { echo "SHRINK must be from 1 to 999, not $shrink" >&2 && exit 2; }

source=$root/target/$commit
if [[ -z ${SYMCHESS:-} ]]; then
    [[ -e $source/Cargo.toml ]] || { mkdir -p "$source" && git -C "$root" archive $commit | tar -xC "$source"; }
    (cd "$source" && cargo build --release --target-dir target)
fi
symchess=$(realpath "${SYMCHESS:-$source/target/release/symchess}")
work=$root/runs/study results=$here
if [[ $shrink != 1 ]]; then
    work+=-$shrink results=$work/results
fi
mkdir -p "$work"
cd "$work"

# Whole pairs of twins for three replicates.
games() { echo $((6 * (($1 - 1) / (6 * shrink) + 1))); }

nodes() { echo $(($1 / shrink > 30000 ? $1 / shrink : 30000)); }

# Outside the ladder, every variant learns from the general network for this many plies, even russian and chess.
plies=$((1048576 / shrink))

variant() { if [[ -v switches[$1] ]]; then echo "russian+name=$1+${switches[$1]}"; else echo "$1"; fi; }

# play FOLDER GAMES NODES [FLAG...]
play() {
    echo "== $1" >&2
    "$symchess" balance --out "$1" --games "$(games "$2")" --nodes "$3" "${@:4}" >/dev/null
}

# arm NAME [GAMES]: one variant at 1,000 nodes. Several parts share these.
arm() {
    play "arms/$1" "${2:-2400}" 1000 --variant "$(variant "$1")" --learning $plies --theory-nodes "$(nodes 24000000)"
}

# keep FOLDER FILE...
keep() { mkdir -p "$results/$1" && cp "${@:2}" "$results/$1"; }

# report NAME BASELINE FOLDER...
report() {
    "$symchess" report --baseline "$2" --out "reports/$1" --svg "${@:3}" >/dev/null
    keep "$1" "reports/$1"/{summary,comparison,verdict}.csv
}

# rung NODES GAMES
rung() {
    play "ladder/$1" "$2" "$1" --variant russian --variant chess --theory-nodes "$(nodes 96000000)"
}

ladder() {
    local budget
    rung 250 4800
    rung 1000 4800
    rung 4000 2400
    rung 16000 720
    rung 64000 360
    report ladder chess ladder/*
    keep ladder reports/ladder/{equal_errors.csv,draw-rate-by-budget.svg}
    # The first twelve games of both variants at each rung.
    for budget in 250 1000 4000 16000 64000; do
        awk '/^\[Event / && ++games > 24 { exit } { print }' "ladder/$budget/games.pgn"
    done >sample.pgn
    keep ladder sample.pgn
}

# This checks the ladder with other openings. It is exploratory, and so is not in questions.csv.
neutral() {
    play neutral 2400 1000 --variant russian --variant chess --openings neutral --theory-nodes 0
    report neutral chess neutral
}

minister() {
    local name five=(russian russian-minister plain9 modern chess)
    for name in "${five[@]}"; do
        play "minister/$name" 3600 1000 --variant "$name" --learning $((2 * plies)) \
            --theory-nodes "$(nodes 48000000)" --doubling "$(games 1800)"
    done
    report minister chess "${five[@]/#/minister/}"
    keep minister reports/minister/doubling.csv
}

openings() {
    play openings 1200 4000 --variant russian --theory-nodes "$(nodes 1000000000)"
    keep openings openings/{theory,verdict,rule_times,rule_squares}.csv
}

# race VARIANT GAMES: castling is off, because it would rule out half of the first ranks.
race() {
    echo "== sweep/$1" >&2
    "$symchess" sweep --variant "$1+castling.king_steps=0" --starts all --require central-king --finalists 2 \
        --games "$(games "$2")" --nodes 250 --learning $plies --adjudicate --out "sweep/$1" >/dev/null
    awk -F, -v OFS=, '{ print $NF, $2, $3, $4, $5, $8 }' "sweep/$1/sweep.csv" >first_ranks.csv
    keep "sweep/$1" first_ranks.csv
}

sweep() {
    local base spec rank rules castles folders=()
    race russian 30000
    race russian-minister 54000
    arm russian
    echo variant,base,castles >finalists.csv
    for base in russian russian-minister; do
        while IFS=, read -r spec rank; do
            # A finalist gets castling back if it has the room.
            rules=$base+name=$rank+start=${spec##*start=} castles=yes
            "$symchess" variants check "$rules" >/dev/null 2>&1 || rules+=+castling.king_steps=0 castles=no
            echo "$rank,$base,$castles" >>finalists.csv
            play "arms/$rank" 2400 1000 --variant "$rules" --learning $plies --theory-nodes "$(nodes 24000000)"
            folders+=("arms/$rank")
        done < <(awk -F, '$2 == "final" && $1 ~ /start=/ && ++count <= 2 { print $1 "," $NF }' "sweep/$base/sweep.csv")
    done
    report sweep russian arms/russian "${folders[@]}"
    keep sweep finalists.csv
}

# published/alphazero.csv has the figures of "Assessing Game Balance with AlphaZero" (Tomašev, Paquet, Hassabis
# and Kramnik, 2020), as a secondary source quotes them.
alphazero() {
    local name folders=()
    for name in $(tail -n +2 "$here/published/alphazero.csv" | cut -d, -f1); do
        arm "$name"
        folders+=("arms/$name")
    done
    report alphazero chess "${folders[@]}"
    python3 "$here/ranks.py" "$here/published/alphazero.csv" reports/alphazero/replicates.csv >ranks.csv
    keep alphazero ranks.csv
}

cures() {
    local name cure side start=rnbqkqbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBQKQBNR
    for name in no-cure russian swap conversion; do
        arm $name
    done
    report cures no-cure arms/{no-cure,russian,swap,conversion}

    # What a cure is worth: one side alone has it.
    local -A books=(
        [russian-white]="${start//b/b~} w KQkq -" [russian-black]="${start//B/B~} w KQkq -"
        [swap-white]="$start w KQBCDFGHkq -" [swap-black]="$start w KQkqbcdfgh -"
    )
    books[conversion-white]=${books[russian-white]} books[conversion-black]=${books[russian-black]}
    mkdir -p odds
    for cure in russian swap conversion; do
        for side in white black; do
            echo "${books[$cure-$side]}" >"odds/$cure-$side.epd"
            play "odds/$cure-$side" 1200 1000 --variant "$(variant $cure)" --weights "arms/$cure/networks/1" \
                --book "odds/$cure-$side.epd" --openings neutral --theory-nodes 0
        done
    done
    python3 "$here/bishops.py" arms odds russian swap conversion >bishops.csv
    keep cures bishops.csv
}

veteran() {
    local name four=(russian no-veterans diagonal-veteran capturing-shift)
    for name in "${four[@]}"; do
        arm "$name"
    done
    report veteran russian "${four[@]/#/arms/}"
}

endings() {
    local name pieces=$((shrink == 1 ? 4 : 3))
    for name in chess plain9 russian; do
        "$symchess" endgame build --men $pieces --variant $name --tables tables >/dev/null
    done
    (cd "$root" && cargo run --release --quiet --example move_rule -- "$work/tables" $pieces chess plain9 russian) >move_rule.csv
    keep endings tables/tables.csv move_rule.csv
}

worth() {
    local name
    mkdir -p worth
    for name in russian modern chess; do
        echo "== worth/$name" >&2
        "$symchess" values --variant $name --games "$(games 1200)" --nodes 500 --out "worth/$name.csv" >/dev/null
        keep worth "worth/$name"{,.odds,.phases}.csv
    done
}

site() {
    "$symchess" publish ladder/* --variant russian --out site >/dev/null
}

for part; do
    "$part"
done
