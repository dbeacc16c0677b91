#!/usr/bin/env bash
# The library without the program stays small and clean, with its tools and without.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

MOST_CRATES=45

crates=$(cargo tree --locked --no-default-features --edges normal,build --prefix none |
    cut -d ' ' -f 1,2 | sort -u | wc -l)
echo "The library is built from $crates crates, itself included."
((crates <= MOST_CRATES)) || fail "more than $MOST_CRATES crates"
step cargo clippy --locked --no-default-features --lib --examples -- -D warnings
step cargo clippy --locked --no-default-features --features tools --lib --examples -- -D warnings
step cargo clippy --locked --features tunable --lib -- -D warnings
