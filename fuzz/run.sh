#!/usr/bin/env bash
# Fuzzes one reader with libFuzzer: fuzz/run.sh TARGET [SECONDS]. It needs a C++ compiler.
set -euo pipefail
cd "$(dirname "$0")"
name=${1:?usage: fuzz/run.sh boards|moves|trees|wthor|mixed|books|proofs [SECONDS]}
host=$(rustc --print host-tuple)

# Naming the target keeps the instrumentation out of build scripts and macros.
coverage=(level=3 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    cargo build --quiet --release --target "$host" --target-dir target --bin "$name"

mkdir -p "target/corpus/$name"
exec "target/$host/release/$name" "target/corpus/$name" "seeds/$name" -artifact_prefix=target/ \
    -max_total_time="${2:-600}" -max_len=4096 -timeout=5 -rss_limit_mb=512 -print_final_stats=1
