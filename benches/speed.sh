#!/usr/bin/env bash
# Prints the speed table of docs/performance.md. Needs Debian's fairy-stockfish and an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
cargo build --release -p symchess-benches
RUSTFLAGS="-C target-cpu=native" cargo build --release -p symchess-benches --target-dir target/native
RUSTFLAGS="-C target-cpu=native" CARGO_PROFILE_RELEASE_LTO=fat CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 \
    cargo build --release -p cozy-perft --features pext --target-dir target/cozy
PATH="$PATH:/usr/games" target/release/symchess-benches "$@"
