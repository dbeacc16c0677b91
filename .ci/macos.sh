#!/usr/bin/env bash
# The program and its tests type-check for macOS. Linking them would take Apple's tools.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step check_for_macos
