#!/usr/bin/env bash
# Times the exact solver against Zebra in one run. Use an idle machine.
#
# Usage: scripts/benchmark.sh PATH-TO-SCRZEBRA fforum-40-59.obf
# Zebra's coeffs2.bin must lie beside its program. OUTFLANK names the program to time
# [default: a fresh release build].
set -euo pipefail

readonly ORDINARY_POSITIONS=10
readonly ORDINARY_EMPTIES=24

if [[ $# -ne 2 ]]; then
    sed -n '2,6s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
root=$(dirname "$(dirname "$(realpath "$0")")")
zebra=$(realpath -e "$1")
ffo=$(realpath -e "$2")
if [[ -z ${OUTFLANK:-} ]]; then
    cargo build --release --quiet --manifest-path "$root/Cargo.toml"
    OUTFLANK=$root/target/release/outflank
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command with its output in $scratch/output, and sets $seconds to the time it took.
timed() {
    local began=$EPOCHREALTIME
    "$@" >"$scratch/output"
    seconds=$(awk "BEGIN { print $EPOCHREALTIME - $began }")
}

# Prints a row: a name, the nodes, $seconds, and how many times faster than the given seconds it is.
row() {
    awk -v name="$1" -v nodes="$2" -v seconds="$seconds" -v base="$3" 'BEGIN {
        printf "%-44s %7.0f M nodes %7.2f s %5.2fx\n", name, nodes / 1e6, seconds, base / seconds }'
}

run_zebra() {
    cd "$(dirname "$zebra")"
    "$zebra" -n 1 -b 0 -e 0 -h 24 -line 1 -script "$scratch/positions" "$scratch/zebra"
    cd - >/dev/null
}

# Times Zebra on a set, and makes that the time to compare with.
time_zebra() {
    cut -c1-66 "$scratch/$1" >"$scratch/positions"
    timed run_zebra
    base=$seconds
    row "$1, Zebra" "$(awk '/Total nodes/ { print $3 }' "$scratch/output")" "$base"
}

# Times Outflank on a set, with further flags. It fails if a known score is missed.
time_outflank() {
    timed "$OUTFLANK" solve "$scratch/$1" --hash 256 --json "${@:2}"
    row "$1, ${*:2}" "$(grep -o '"nodes":[0-9]*' "$scratch/output" |
        awk -F: '{ sum += $2 } END { printf "%.0f", sum }')" "${base:-$seconds}"
}

sed -n 1,10p "$ffo" >"$scratch/FFO 40-49"
sed -n 6,10p "$ffo" >"$scratch/FFO 45-49"
head -n $ORDINARY_POSITIONS "$root/src/bench/games.txt" |
    cut -c1-$((2 * (60 - ORDINARY_EMPTIES))) |
    "$OUTFLANK" analyze - --depth 1 --json |
    sed 's/.*"position":"\([^"]*\)".*/\1/' >"$scratch/$ORDINARY_EMPTIES empties"

time_zebra "FFO 40-49"
time_outflank "FFO 40-49" --threads 1
time_outflank "FFO 40-49" --threads 1 --kernel avx2

time_zebra "$ORDINARY_EMPTIES empties"
time_outflank "$ORDINARY_EMPTIES empties" --threads 1

base=
time_outflank "FFO 45-49" --threads 1
base=$seconds
time_outflank "FFO 45-49" --threads 2
