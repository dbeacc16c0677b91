#!/usr/bin/env bash
# For every change: format, structure, lints and tests. It installs nothing.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

# It shares the incremental builds of a plain `cargo test` and `cargo clippy`.
unset CARGO_INCREMENTAL CARGO_PROFILE_DEV_CODEGEN_UNITS
step .ci/structure.sh
step cargo clippy --locked --all-targets -- -D warnings
step cargo check --locked --test public_names
step cargo test --locked --lib --tests
