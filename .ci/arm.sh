#!/usr/bin/env bash
# The NEON kernel equals its twin, and searches the same tree as this machine does.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${emulator[*]}

need qemu
step build_for_arm
step probe $ARM test --test kernels
# This machine's tests hold its own kernels to the same signature.
nodes=$("${emulator[@]}" "$built/cross/$ARM/debug/outflank" bench --kernel neon --json | grep -oP '"nodes":\K\d+')
same bench "$(<tests/tools/signature.txt)" "$nodes"
