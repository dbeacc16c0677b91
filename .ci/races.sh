#!/usr/bin/env bash
# The library's tests that start threads, under ThreadSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

target=$(rustc --print host-tuple)
THREADED=(thread engine::tests protocol::tests)
# With a target named, these flags leave build scripts and macros alone.
export RUSTFLAGS=-Zsanitizer=thread TSAN_OPTIONS=halt_on_error=1

# The standard library must be instrumented too, or its locks would be invisible.
if builder=with_own_std probe "$target" test --test planted_race >"$scratch/log" 2>&1 ||
    ! grep 'ThreadSanitizer: data race' "$scratch/log"; then
    cat "$scratch/log"
    fail "the planted race was not caught"
fi
step with_own_std "$target" test --locked --no-default-features --lib -- "${THREADED[@]}"
