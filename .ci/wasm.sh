#!/usr/bin/env bash
# The library searches in WebAssembly, where both kernels visit the same nodes as on this machine.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

target=wasm32-unknown-unknown
DEPTH=10
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS='-C target-feature=+simd128'
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $PWD/.ci/probe/search.mjs"

need node
step probe $target test --test kernels
step probe $target build --features outflank
expected=$(native analyze --depth $DEPTH --threads 1 --hash 16 --json | grep -oP '"nodes":\K\d+')
same nodes "$expected" "$(node .ci/probe/search.mjs "$built/cross/$target/debug/probe.wasm" $DEPTH)"
