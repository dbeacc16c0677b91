#!/usr/bin/env bash
# cargo.sh COMMAND ARGUMENT...: cargo for this crate in WebAssembly, with the library's locked versions.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../../.ci/common.sh"

target=wasm32-unknown-unknown
# The stack is as large as a search thread's. The page's script gives the time, so no glue is needed.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS='-C target-feature=+simd128 -C link-arg=-zstack-size=8388608 --cfg outflank_host_clock'
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $PWD/web/engine/run-tests.mjs"

# With micromamba, `cross` fetches the standard library's source and leaves the toolchain alone.
if [[ ! -d $(rustc --print target-libdir --target $target) && ! -d $std_source ]]; then
    command -v micromamba >/dev/null || rustup target add $target
fi
cp Cargo.lock web/engine/
cross $target "$1" --release --manifest-path web/engine/Cargo.toml "${@:2}"
