#!/usr/bin/env bash
# Checks that the app's API, and with it core and search, compile for WebAssembly.
set -euo pipefail
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown

# Without that target in the toolchain, conda-forge's Rust is used.
if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
    rust=$PWD/target/wasm-rust
    if [[ ! -x $rust/bin/cargo ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "This needs 'rustup target add $target', or micromamba." >&2
            exit 1
        fi
        # The system's linker serves, so conda-forge's C toolchain is left out.
        micromamba create --quiet --yes --no-deps --prefix "$rust" --channel conda-forge \
            {rust,"rust-std-$target","rust-std-$(rustc --print host-tuple)"}=1.96.0
    fi
    export PATH="$rust/bin:$PATH"
fi
cargo check --locked --target "$target" --target-dir target/wasm -p symchess-api -p symchess-search -p symchess-core
