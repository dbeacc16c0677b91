#!/usr/bin/env bash
# The library's tests that start threads, under ThreadSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

if sanitized "$(rustc --print host-tuple)" test --manifest-path .ci/probe/Cargo.toml >"$scratch/log" 2>&1 ||
    ! grep 'ThreadSanitizer: data race' "$scratch/log"; then
    cat "$scratch/log"
    fail "the planted race was not caught"
fi
step each_test_named sanitized_library_tests thread split side_by_side panic_or_hang
