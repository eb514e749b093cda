#!/usr/bin/env bash
# Builds the engine for browsers, and fails if the one that ships is stale. With --update, it ships the new one.
# With --hash-only, it builds nothing, and only compares the hash.
#
# Compilers and checkout paths change a module's bytes. So the module ends with a hash of its sources,
# and the two modules must also give the same answers.
set -euo pipefail
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
shipped=tools/web/engine.wasm.gz
built=target/wasm/$target/wasm/symchess_wasm.wasm

flags=(-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=16777216)
sources=$({
    echo "${flags[@]}"
    sed -n '/^\[profile.wasm/,/^$/p' Cargo.toml
    cargo tree --locked --target "$target" -p symchess-wasm --edges normal,no-proc-macro --prefix none | cut -d' ' -f1,2 | LC_ALL=C sort -u
    find core/src search/src tools/api/src tools/wasm/src data/src/given.rs -name '*.rs' -print0 | LC_ALL=C sort -z | xargs -0 cat
} | tr -d '\r' | sha256sum | cut -c1-64)
if [[ ${1:-} != --update && $(gzip -dc $shipped | tail -c 64) != "$sources" ]]; then
    echo "$shipped is stale; run 'checks/wasm.sh --update'." >&2
    exit 1
fi

[[ ${1:-} != --hash-only ]] || exit 0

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

# Messages of panics name source files, and must not name this computer's folders.
cargo fetch --locked --quiet --target "$target"
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags+=("--remap-path-prefix=$registry=crates")
done
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo build --locked --profile wasm --target "$target" --target-dir target/wasm -p symchess-wasm

if [[ ${1:-} == --update ]]; then
    # A custom section of 72 bytes, whose name has 7.
    { cat $built && printf '\x00\x48\x07sources%s' "$sources"; } | gzip -9n >$shipped
else
    node checks/same_engine.mjs $built $shipped
fi
