# shellcheck shell=bash
# What the jobs share. Each job installs what it lacks, so it can be run alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The folder of public test data, with problems/, games/ and saved/ in it.
export OUTFLANK_DATA=${OUTFLANK_DATA:-$PWD/../shared/data}
tools=${OUTFLANK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/outflank-ci}
built=${CARGO_TARGET_DIR:-$PWD/target}
export PATH="$tools/python/bin:$tools/linters/bin:$tools/lychee/bin:$PATH:/usr/games"
# Nothing is built twice here. A crate in one piece costs the least CPU time, and runs faster too.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_CODEGEN_UNITS=1
mkdir -p "$tools"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() {
    printf '\n-- %s\n' "$*"
    "$@"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# Says that a check is left out, now and at the end of the run.
skip() {
    echo "Skipped $*" | tee -a "${OUTFLANK_SKIPPED:-/dev/null}"
}

# same WHAT EXPECTED FOUND
same() {
    [[ -n $2 && $2 == "$3" ]] || fail "$1: expected '$2', found '$3'"
    echo "$1: $3"
}

# Drops what differs from run to run in lines of JSON.
untimed() {
    jq --compact-output 'del(.. | objects | .seconds, .nps)'
}

# The program as `cargo test` builds it. The example brings in the tests' dependencies and the
# workspace those of the Python package, without which some crates would have other features, and
# everything above them would be compiled again.
build_native() {
    cargo build --quiet --locked --workspace --bins --example uci
}

# Runs that program, which the other platforms are compared with.
native() {
    build_native &&
        "$built/debug/outflank" "$@"
}

# shellcheck source=.ci/tools.sh
source .ci/tools.sh
# shellcheck source=.ci/builds.sh
source .ci/builds.sh
