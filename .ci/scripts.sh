#!/usr/bin/env bash
# The Python and shell scripts, and the workflow.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need python linters
step ruff check
step ruff format --check
step mypy
step build_native
OUTFLANK=$built/debug/outflank step pytest -q tests/scripts
mapfile -t shell_scripts < <(find .ci fuzz/run.sh scripts tests web/engine -name '*.sh')
step shellcheck --external-sources .ci/run "${shell_scripts[@]}"
step actionlint .github/workflows/*.yml
