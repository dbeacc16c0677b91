#!/usr/bin/env bash
# The links and anchors between the pages of the manual.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need lychee
step lychee --offline --include-fragments --no-progress ./*.md docs bindings/*/README.md
