#!/usr/bin/env bash
# Times the exact solver beside other programs, in one run. Use an idle machine. It needs jq.
#
# Usage: scripts/benchmark.sh [FLAGS] fforum-40-59.obf
#   --release PATH          an older outflank
#   --neural-reversi PATH   its `cli` program
#   --edax PATH             with data/eval.dat beside it
#   --zebra PATH            scrzebra, with coeffs2.bin beside it
#   --stand-in              Neural Reversi and Edax lack their own weights; their rows will say so
#   --rounds N              times that each is run, in turn; the fastest counts [default: 1]
# hard-20.obf is timed too if it lies beside the other file. OUTFLANK names the program to time
# [default: a fresh release build].
set -euo pipefail
export LC_ALL=C

readonly ALL_MOVES='all moves'

usage() {
    sed -n '2,12s/^# \{0,1\}//p' "$0" >&2
    exit 2
}

declare -A programs=() times=() nodes=()
rounds=1 stand_in=
while [[ ${1:-} == -* ]]; do
    case $1 in
    --stand-in) stand_in=", stand-in weights" && shift && continue ;;
    --rounds)
        [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || usage
        rounds=$2
        ;;
    --release | --neural-reversi | --edax | --zebra)
        [[ $# -ge 2 ]] || usage
        programs[${1#--}]=$(realpath -e "$2")
        ;;
    *) usage ;;
    esac
    shift 2
done
[[ $# -eq 1 ]] || usage
ffo=$(realpath -e "$1")
root=$(dirname "$(dirname "$(realpath "$0")")")
if [[ -z ${OUTFLANK:-} ]]; then
    cargo build --release --quiet --manifest-path "$root/Cargo.toml"
fi
programs[outflank]=$(realpath -e "${OUTFLANK:-$root/target/release/outflank}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# solve PROGRAM FILE [THREADS [KERNEL]] prints the nodes and the time, as seconds or minutes:seconds.
# Outflank's time is that of its whole process, and it fails if it misses a known score. A peer's is
# the search time that it reports, since loading its weights can take seconds.
solve() (
    program=${programs[$1]} lines=1 began=$EPOCHREALTIME
    [[ ${2##*/} != "$ALL_MOVES" ]] || lines=all
    cd "$(dirname "$program")"
    case $1 in
    outflank | release)
        "$program" solve "$2" --hash 256 --json --threads "${3:-1}" ${4:+--kernel "$4"} --multipv "$lines" |
            jq --slurp --join-output '"\(map(.nodes) | add) "' &&
            awk "BEGIN { print $EPOCHREALTIME - $began }"
        ;;
    neural-reversi)
        "$program" solve "$2" --exact --threads 1 --hash-size 256 | tr -d ',|' |
            awk '$1 == "Total" { print $3, $2 }'
        ;;
    edax)
        "$program" -n 1 -h 23 -l 60 -solve "$2" 2>/dev/null |
            awk '/ nodes in / { print $(NF - 5), $(NF - 2) }'
        ;;
    zebra)
        cut -c1-66 "$2" >"$scratch/positions"
        "$program" -n 1 -b 0 -e 0 -h 24 -line 1 -script "$scratch/positions" "$scratch/zebra" |
            awk '/Total time/ { time = $3 } /Total nodes/ { nodes = $3 } END { print nodes, time }'
        ;;
    esac
)

# measure SET ENTRY keeps the nodes and milliseconds of the fastest run so far.
measure() {
    local words result time
    read -ra words <<<"$2"
    result=$(solve "${words[0]}" "$scratch/$1" "${words[@]:1}")
    time=$(awk -F: '{ printf "%d", 1000 * ($NF + (NF > 1 ? 60 * $(NF - 1) : 0)) }' <<<"${result#* }")
    if ((time == 0)); then
        echo "${words[0]} reported no time for $1" >&2
        exit 1
    elif ((time < ${times[$1 $2]:-$time + 1})); then
        times[$1 $2]=$time nodes[$1 $2]=${result% *}
    fi
}

# compare SET ENTRY... prints a row for each entry that can run, with its time over the first one's.
compare() {
    local set=$1 entries=() entry name threads kernel time base=
    for entry in "${@:2}"; do
        [[ -z ${programs[${entry%% *}]:-} ]] || entries+=("$entry")
    done
    for _ in $(seq "$rounds"); do
        for entry in "${entries[@]}"; do
            measure "$set" "$entry"
        done
    done
    for entry in "${entries[@]}"; do
        read -r name threads kernel <<<"$entry"
        [[ $name != neural-reversi && $name != edax ]] || name+=$stand_in
        [[ ${threads:-1} == 1 ]] || name+=", $threads threads"
        time=${times[$set $entry]}
        awk -v name="$set, $name${kernel:+, $kernel}" -v nodes="${nodes[$set $entry]}" \
            -v time="$time" -v base="${base:=$time}" 'BEGIN {
            printf "%-48s %6.0f M nodes %7.2f s %5.2fx\n", name, nodes / 1e6, time / 1e3, time / base }'
    done
    echo
}

# self_play GAMES EMPTIES prints the position with so many empty squares from that range of the built-in games.
self_play() {
    sed -n "$1p" "$root/src/bench/games.txt" |
        cut -c1-$((2 * (60 - $2))) |
        "${programs[outflank]}" analyze - --depth 1 --json |
        jq --raw-output '.position + ";"'
}

sed -n 1,10p "$ffo" >"$scratch/FFO 40-49"
self_play 1,10 24 >"$scratch/24 empties"
{ self_play 1,4 20 && self_play 5,7 21 && self_play 8,10 22; } >"$scratch/$ALL_MOVES"
# 19 empty squares after random moves, and a lead of 38 or more at depth 6.
cp "$root/scripts/lopsided.obf" "$scratch/lopsided"
sets=("FFO 40-49" "24 empties" lopsided)
if [[ -e ${ffo%/*}/hard-20.obf ]]; then
    cp "${ffo%/*}/hard-20.obf" "$scratch/hard-20"
    sets+=(hard-20)
fi

for set in "${sets[@]}"; do
    compare "$set" outflank release neural-reversi edax zebra
done
compare "$ALL_MOVES" outflank release
# On other CPUs avx2 is missing, or is the kernel that was timed above.
if "${programs[outflank]}" analyze f5 --depth 1 --kernel avx512 &>/dev/null; then
    for set in "${sets[@]}" "$ALL_MOVES"; do
        compare "$set" "outflank 1 avx2" "release 1 avx2"
    done
fi
sed -n 6,10p "$ffo" >"$scratch/FFO 45-49"
compare "FFO 45-49" "outflank 2" outflank
