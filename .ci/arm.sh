#!/usr/bin/env bash
# The NEON kernel equals its twin, and searches the same tree as this machine does.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'

need qemu
step each_test_named library_tests_for_arm kernel::tests signature
