#!/usr/bin/env bash
# Draws the diagrams of rules.md.
set -euo pipefail
cd "$(dirname "$0")"
draw() {
    local name=$1
    shift
    cargo run --quiet --release -- show --svg "$name.svg" "$@" >/dev/null
}
draw start
draw shift --fen "k8/9/9/9/3p5/3B5/9/9/4K4 w" --mark d4
draw veteran --fen "k8/9/6n2/2P3Pr1/9/4P4/9/9/4K4 w" --mark c6,g6,e4
draw en-passant --fen "k8/4p4/9/3P5/9/9/9/9/4K4 b" --moves e6 --mark d6
