#!/usr/bin/env bash
# Format; layers, lints and the program's share of the source.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step cargo fmt --all --check
step python3 .ci/structure.py
