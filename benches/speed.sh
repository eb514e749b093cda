#!/usr/bin/env bash
# Prints the speed table of docs/performance.md. Needs Debian's fairy-stockfish and an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
cargo build --release -p symchess-benches
RUSTFLAGS="-C target-cpu=native" cargo build --release -p symchess-benches --features pext --target-dir target/native
PATH="$PATH:/usr/games" target/release/symchess-benches "$@"
