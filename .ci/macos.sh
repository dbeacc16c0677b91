#!/usr/bin/env bash
# The program type-checks for macOS. Linking it would take Apple's tools.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step check_for_macos
