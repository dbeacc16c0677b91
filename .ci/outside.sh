#!/usr/bin/env bash
# The tests that need public data, other people's programs or special rights.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need front_ends
step cargo test --locked --workspace --tests -- --ignored
step scripts/quarry.sh "$built/debug/outflank"
