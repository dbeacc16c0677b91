#!/usr/bin/env bash
# Lints, tests, documentation and examples, on this machine.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step cargo clippy --locked --workspace --all-targets -- -D warnings
step cargo check --locked --workspace --test public_names
step cargo test --locked --workspace
RUSTDOCFLAGS='-D warnings' step cargo doc --locked --no-deps --lib
# Each example names, at its top, the command that runs it. `cargo test` has built them.
for example in examples/*.rs; do
    read -ra arguments < <(grep -oP 'cargo run --release --example \K[^`]+' "$example") || fail "$example names no command"
    step "$built/debug/examples/${arguments[0]}" "${arguments[@]:1}" </dev/null
done
