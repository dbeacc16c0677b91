#!/usr/bin/env bash
# The library in WebAssembly, its worker and its page: lints, types, and tests in Chromium and Firefox.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need node web_packages
need chromium firefox >/dev/null 2>&1 &
step npm run --silent --prefix web lint
step npm run --silent --prefix web types
step cargo fmt --check --manifest-path web/engine/Cargo.toml --package outflank-web
# The module that this compiles beside the kernel's tests is the one that the page gets.
step web/engine/cargo.sh test --test kernels
step scripts/build_web.sh "$scratch/site"
# Lints need no WebAssembly, and are quicker without it.
step cargo clippy --quiet --manifest-path web/engine/Cargo.toml --target-dir "$built" -- -D warnings

need chromium firefox
build_native
OUTFLANK_SITE=$scratch/site OUTFLANK_PROGRAM=$built/debug/outflank step npm test --silent --prefix web
