#!/usr/bin/env bash
# Plays the study, and puts each part's tables in a folder beside this script. The games stay in
# runs/study, and running it again continues them.
#
# Usage: data/study/run.sh [PART...]
# The parts: pilot ladder opinions cures veteran endings worth sweep alphazero
#
# Each part stands alone, once the pilot has sized it. SHRINK=50 tries the script with a fiftieth of the
# games and three pieces, and leaves the results in runs/study-50/results. SYMCHESS names a binary of the release
# ebae3ae, to use in place of building one. `opinions` needs Debian's fairy-stockfish.
set -euo pipefail

# The questions whose answers are verdicts, fixed before any game was played. All else is exploration.
#
#   edge       Is White's edge in russian, or in modern, other than in chess? By the networks, at 250 nodes.
#   draws      Is the draw rate? By the networks, at each larger budget.
#   cures      Does any of the three cures change the draw rate?
#   veteran    Is russian shorter than without veterans, and is it as long as chess?
#   readings   Does either of two readings of the rules change the draw rate or the length?
#   sweep      Does a finalist, with weights of its own and on new games, draw less than russian?
#   alphazero  Do our draw rates in AlphaZero's ten games rank as its own do? Do White's scores?
#
# `opinions` puts the first two to the other engines and to prepared openings. Its tables mark the same
# comparisons as primary, but no verdict rests on them.
#
# Each question gets the games that would show the smallest difference below four times in five, by the
# spread of that variant's difference from the baseline in a pilot. A question with two figures is sized for
# the one below, and the budgets past 1,000 nodes get the games that the time allows.
questions="question,pilot,variant,nodes,metric,smallest,replicates
edge,networks,russian,250,edge,0.125,3
draws,networks,russian,1000,draw_rate,0.04,3
cures,russian,no-cure,1000,draw_rate,0.025,4
veteran,russian,no-veterans,1000,mean_plies,4,4
readings,russian,diagonal-veteran,1000,draw_rate,0.025,4
sweep,russian,capturing-shift,1000,draw_rate,0.025,4
alphazero,chess,torpedo,1000,draw_rate,0.035,4"

declare -A switches=(
    [no-cure]=bishop.shift=none
    [swap]=bishop.shift=none+bishop.swap=true
    [conversion]=bishop.shift=conversion
    [no-veterans]=pawn.veteran_rank=0
    [diagonal-veteran]=pawn.veteran_captures=diagonal
    [capturing-shift]=bishop.shift_captures=true
)
all_parts=(pilot ladder opinions cures veteran endings worth sweep alphazero)

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
[[ $# -gt 0 ]] || set -- "${all_parts[@]}"
for part; do
    [[ " ${all_parts[*]} " == *" $part "* ]] || { echo "no part is named $part: try ${all_parts[*]}" >&2 && exit 2; }
done
shrink=${SHRINK:-1}
[[ $shrink =~ ^[1-9][0-9]?$ ]] || { echo "SHRINK must be from 1 to 99, not $shrink" >&2 && exit 2; }

PATH+=:/usr/games
[[ " $* " != *" opinions "* ]] || hash fairy-stockfish || { echo "opinions needs fairy-stockfish" >&2 && exit 2; }

# The tables are by this release's engine and weights.
release=$root/target/ebae3ae
[[ -e $release/Cargo.toml ]] || { mkdir -p "$release" && git -C "$root" archive ebae3ae | tar -xC "$release"; }
[[ -n ${SYMCHESS:-} ]] || (cd "$release" && cargo build --release --target-dir target)
symchess=$(realpath "${SYMCHESS:-$release/target/release/symchess}")
work=$root/runs/study results=$here
if [[ $shrink != 1 ]]; then
    work+=-$shrink results=$work/results
fi
mkdir -p "$work"
cd "$work"

# Whole twins for three or four replicates.
shrunk() { echo $((24 * (($1 - 1) / (24 * shrink) + 1))); }

games_for() { awk -F, -v name="$1" '$1 == name { print $NF }' "$results/pilot/sizes.csv"; }

variant() { if [[ -v switches[$1] ]]; then echo "russian+name=$1+${switches[$1]}"; else echo "$1"; fi; }

# play FOLDER GAMES NODES [FLAG...]
play() {
    echo "== $1" >&2
    "$symchess" balance --out "$1" --games "$(shrunk "$2")" --nodes "$3" "${@:4}" >/dev/null
}

# keep FOLDER FILE...
keep() { mkdir -p "$results/$1" && cp "${@:2}" "$results/$1"; }

# publish NAME BASELINE FOLDER...
publish() {
    "$symchess" report --baseline "$2" --out "reports/$1" --svg "${@:3}" >/dev/null
    keep "$1" "reports/$1"/{summary,comparison,replicates}.csv
}

# fit NAME PARENT: fits each of the parent's linear replicates to its own games of this variant. Unlike
# `balance --tune`, it keeps every fit, so that no arm is left with its parent's weights.
fit() {
    local replicate start out games=$((shrink > 15 ? 200 : 3000 / shrink))
    mkdir -p "weights/$1"
    for replicate in 1 2 3 4; do
        start=$release/data/weights/replicates/$2-$replicate.toml out=weights/$1/$replicate.toml
        [[ ! -e $out ]] || continue
        echo "== $out" >&2
        "$symchess" selfplay --variant "$(variant "$1")" --weights "$start" --games $games --nodes 300 \
            --adjudicate --seed "10$replicate" --quiet --out "fitting/$1-$replicate" >/dev/null
        "$symchess" tune "fitting/$1-$replicate" --weights "$start" --out "$out" >/dev/null
    done
}

# arm NAME PARENT GAMES PRIMARY: a variant with weights of its own.
arm() {
    fit "$1" "$2"
    play "arms/$1" "$3" 1000 --variant "$(variant "$1")" --weights "weights/$1" --primary "$4"
}

# Several parts compare with it, so it has the games of the largest.
russian_arm() {
    arm russian russian "$(for name in cures veteran readings sweep; do games_for "$name"; done | sort -n | tail -1)" \
        draw_rate,mean_plies
}

# rung KIND NODES GAMES [FLAG...]
rung() {
    local variants=(--variant modern --variant chess) primary=draw_rate
    [[ $2 != 250 ]] || primary=edge
    [[ $1 == fairy ]] || variants=(--variant russian "${variants[@]}")
    play "ladder/$1-$2" "$3" "$2" "${variants[@]}" --primary $primary "${@:4}"
}

pilot() {
    local name readings=()
    for name in russian no-cure no-veterans diagonal-veteran capturing-shift; do
        readings+=(--variant "$(variant $name)")
    done
    play pilot/networks 600 250,1000 --seed 99 --variant russian --variant chess --weights network
    play pilot/russian 480 1000 --seed 99 "${readings[@]}" --weights linear
    play pilot/chess 480 1000 --seed 99 --variant chess --variant torpedo --weights linear
    python3 "$here/sizes.py" pilot <<<"$questions" >sizes.csv
    keep pilot sizes.csv
}

ladder() {
    rung network 250 "$(games_for edge)" --weights network
    rung network 1000 "$(games_for draws)" --weights network
    rung network 4000 1200 --weights network
    rung network 16000 300 --weights network
    publish ladder/network chess ladder/network-*
    keep ladder/network reports/ladder/network/{equal_errors.csv,terminations.csv,draw-rate-by-budget.svg}
}

opinions() {
    rung prepared 250 6000 --weights network --openings prepared --prepared-games "$(shrunk 4000)"
    publish ladder/prepared chess ladder/prepared-*

    rung linear 250 10000 --weights linear
    rung linear 1000 3000 --weights linear
    rung linear 4000 600 --weights linear
    publish ladder/linear chess ladder/linear-*
    keep ladder/linear reports/ladder/linear/equal_errors.csv

    rung fairy 250 4000 --engine fairy-stockfish
    rung fairy 1000 900 --engine fairy-stockfish
    publish ladder/fairy chess ladder/fairy-*
}

cures() {
    local name cure side start=rnbqkqbnr/ppppppppp/9/9/9/9/9/PPPPPPPPP/RNBQKQBNR
    russian_arm
    for name in no-cure swap conversion; do
        arm $name russian "$(games_for cures)" draw_rate
    done
    publish cures no-cure arms/{no-cure,russian,swap,conversion}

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
            play "odds/$cure-$side" 2000 1000 --variant "$(variant $cure)" --weights "weights/$cure" \
                --book "odds/$cure-$side.epd" --openings neutral
        done
    done
    python3 "$here/bishops.py" arms odds russian swap conversion >bishops.csv
    keep cures bishops.csv
}

veteran() {
    russian_arm
    arm no-veterans russian "$(games_for veteran)" mean_plies
    arm chess chess "$(games_for veteran)" mean_plies
    arm plain9 plain9 "$(games_for veteran)" edge
    publish veteran/length russian arms/{russian,no-veterans,chess,plain9}
    arm diagonal-veteran russian "$(games_for readings)" draw_rate,mean_plies
    arm capturing-shift russian "$(games_for readings)" draw_rate,mean_plies
    publish veteran/readings russian arms/{russian,diagonal-veteran,capturing-shift}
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
    rung network 1000 "$(games_for draws)" --weights network
    play arms/russian-minister 2400 1000 --variant russian-minister --weights linear
    "$symchess" values arms/russian-minister --out worth/russian-minister-regression.csv >/dev/null
    for name in russian modern chess; do
        "$symchess" values ladder/network-1000 --only $name --out "worth/$name-regression.csv" >/dev/null
        "$symchess" values --variant $name --games "$(shrunk 800)" --nodes 250 --out "worth/$name-odds.csv" >/dev/null
    done
    keep worth worth/*.csv
}

sweep() {
    local finalist name count=0 folders=()
    "$symchess" sweep --variant russian --starts 16 --require central-king,pawns-defended \
        --vary pawn.veteran_rank=5/6/7 --vary bishop.shift_captures=false/true --goal draw_rate=min \
        --goal white_score=0.5 --weights linear --games "$(shrunk 40000)" --nodes 500 --out sweep >/dev/null
    keep sweep sweep/{sweep,effects}.csv
    russian_arm
    while read -r finalist; do
        name=finalist-$((++count))
        switches[$name]=${finalist#russian+}
        arm "$name" russian "$(games_for sweep)" draw_rate
        folders+=("arms/$name")
    done < <(awk -F, '$2 == "final" && $1 != "russian" && ++count <= 3 { print $1 }' sweep/sweep.csv)
    publish sweep/confirmed russian arms/russian "${folders[@]}"
}

# alphazero.csv has the figures of "Assessing Game Balance with AlphaZero" (Tomašev, Paquet, Hassabis and
# Kramnik, 2020), as a secondary source quotes them.
alphazero() {
    local name flags=()
    for name in $(tail -n +2 "$here/alphazero.csv" | cut -d, -f1); do
        fit "$name" chess
        flags+=(--variant "$name" --weights "weights/$name")
    done
    play alphazero "$(games_for alphazero)" 1000 "${flags[@]}" --seed 2
    publish alphazero chess alphazero
    python3 "$here/ranks.py" "$here/alphazero.csv" alphazero/replicates.csv >ranks.csv
    keep alphazero ranks.csv
}

for part; do
    [[ $part == pilot || $part == endings || -e $results/pilot/sizes.csv ]] || pilot
    "$part"
done
