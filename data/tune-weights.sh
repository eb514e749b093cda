#!/usr/bin/env bash
# Makes the shipped weight files, by one recipe for all variants. Running it again continues it.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release

# tune VARIANT NAME FLAG...
tune() {
    target/release/symchess tune --variant "$1" --weights untuned \
        --generations 3 --games 3600 --test-games 300 "${@:3}" \
        --work-dir "runs/weights/$2" --out "runs/weights/$2.toml"
    cp "runs/weights/$2.toml" "data/weights/$2.toml"
}

for variant in russian russian-minister modern plain9 chess; do
    tune "$variant" "$variant" --nodes 1000
    for seed in 1 2 3 4; do
        tune "$variant" "replicates/$variant-$seed" --nodes 300 --seed "$seed"
    done
done
