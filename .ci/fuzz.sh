#!/usr/bin/env bash
# The fuzz targets build, and pass on their seeds. fuzz/run.sh does the fuzzing.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step cargo fmt --check --manifest-path fuzz/Cargo.toml
step build_fuzz_targets
for seeds in fuzz/seeds/*; do
    step "$built/fuzz/debug/${seeds##*/}" "$seeds"/*
done
