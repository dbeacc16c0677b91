#!/usr/bin/env bash
# The tests that need public data, other people's programs or special rights.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

left_out=()
# without WORDS WHY: leaves out the tests that have those words in their reason to be ignored.
without() {
    local name
    while read -r name; do
        left_out+=(--skip "$name")
        skip "the test $name: $2"
    done < <(grep -rhA1 "#\[ignore = .*$1" src tests | grep -oP 'fn \K\w+')
}

[[ -d $OUTFLANK_DATA ]] || without "public data" "no public data in OUTFLANK_DATA"
unshare --mount true 2>/dev/null || without unshare "no right to make a mount namespace"

need front_ends
step cargo test --locked --workspace --tests -- --ignored "${left_out[@]}"
step scripts/quarry.sh "$built/debug/outflank"
