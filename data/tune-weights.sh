#!/usr/bin/env bash
# Makes the shipped weight files, by one recipe for all variants. Running it again continues it.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release

for variant in russian russian-minister modern plain9 chess; do
    target/release/symchess tune --variant "$variant" --weights untuned \
        --generations 3 --games 3600 --test-games 300 --nodes 1000 \
        --work-dir "runs/weights/$variant" --out "runs/weights/$variant.toml"
    cp "runs/weights/$variant.toml" "data/weights/$variant.toml"
done
