#!/usr/bin/env bash
# Format, lints, tests, documentation and examples, on this machine.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step cargo fmt --check
step cargo clippy --locked --all-targets -- -D warnings
step cargo test --locked
RUSTDOCFLAGS='-D warnings' step cargo doc --locked --no-deps --lib
# Each example names, at its top, the command that runs it.
for example in examples/*.rs; do
    read -ra arguments < <(grep -oP 'cargo run --release \K[^`]+' "$example") || fail "$example names no command"
    step cargo run --quiet "${arguments[@]}" </dev/null
done
