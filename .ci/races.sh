#!/usr/bin/env bash
# The library's tests that start threads, under ThreadSanitizer.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

# Parts of their names.
THREADED=(thread split side_by_side full_confidence panic_or_hang)

names=$(sanitized_library_tests -- --list)
for part in "${THREADED[@]}"; do
    [[ $names == *"$part"* ]] || fail "no test has '$part' in its name"
done
if builder=sanitized probe "$(rustc --print host-tuple)" test --test planted_race >"$scratch/log" 2>&1 ||
    ! grep 'ThreadSanitizer: data race' "$scratch/log"; then
    cat "$scratch/log"
    fail "the planted race was not caught"
fi
step sanitized_library_tests -- "${THREADED[@]}"
