#!/usr/bin/env bash
# Prints the speed table of docs/performance.md. Needs an idle machine.
# Usage: benches/speed.sh --fairy PATH, where PATH is a Fairy-Stockfish with large boards and all variants.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
cargo build --release -p symchess-benches
RUSTFLAGS="-C target-cpu=native" cargo build --release -p symchess-benches --target-dir target/native
RUSTFLAGS="-C target-cpu=native" CARGO_PROFILE_RELEASE_LTO=fat CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 \
    cargo build --release -p cozy-perft --features pext --target-dir target/cozy
PATH="$PATH:/usr/games" target/release/symchess-benches "$@"
