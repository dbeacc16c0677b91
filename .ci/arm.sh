#!/usr/bin/env bash
# The NEON kernel equals its twin, and searches the same tree as this machine does.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

target=aarch64-unknown-linux-gnu
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${emulator[*]}

nodes() { grep -o '"nodes":[0-9]*'; }

need arm qemu
step probe $target test --test kernels
step cross $target build --locked
expected=$(native bench --json | nodes)
same bench "$expected" \
    "$("${emulator[@]}" "$built/cross/$target/debug/outflank" bench --kernel neon --json | nodes)"
