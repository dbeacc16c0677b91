#!/usr/bin/env bash
# The C library: its header is current, and C programs run against both of its forms.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

need cbindgen
generate=(cbindgen --quiet --config bindings/c/cbindgen.toml bindings/c/src/lib.rs)
header=bindings/c/include/outflank.h
"${generate[@]}" | diff $header - || fail "the header is stale; run: ${generate[*]} --output $header"

step cargo build --locked --package outflank-c
strict=(-Wall -Wextra -Wpedantic -Werror -I bindings/c/include)
step c++ -fsyntax-only "${strict[@]}" -x c++ $header
for source in bindings/c/examples/game.c bindings/c/tests/contract.c; do
    cc -std=c99 "${strict[@]}" $source "$built/debug/liboutflank.a" -lpthread -ldl -lm -o "$scratch/static"
    cc -std=c99 "${strict[@]}" $source -L "$built/debug" -loutflank -lpthread -o "$scratch/shared"
    step "$scratch/static"
    LD_LIBRARY_PATH=$built/debug step "$scratch/shared"
done
