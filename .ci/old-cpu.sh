#!/usr/bin/env bash
# The program must use no newer instruction than the first x86-64 CPUs had, unless it finds one.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

[[ $(uname -m) == x86_64 ]] || { skip "the old CPU: this is no x86-64 machine" && exit; }
need jq qemu
search=(analyze f5d6c3 --depth 6 --threads 1 --json)
expected=$(native "${search[@]}" | untimed)
same search "$expected" "$(qemu-x86_64 -cpu qemu64 "$built/debug/outflank" "${search[@]}" | untimed)"
