#!/usr/bin/env bash
# The release profile builds, and its program searches the same tree.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need jq
step build_release
nodes=$("$built/apart/release/outflank" bench --json | jq --slurp 'last.nodes')
same signature "$(<src/bench/signature.txt)" "$nodes"
