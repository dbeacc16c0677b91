#!/usr/bin/env bash
# The tests that need public data or other people's programs.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need front_ends
step cargo test --tests -- --ignored
step scripts/quarry.sh "$built/debug/outflank"
