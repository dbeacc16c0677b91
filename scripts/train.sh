#!/usr/bin/env bash
# From no weights to embedded weights: generations of self-play, fitting and calibration, then a
# match against the weights that are embedded now. They are replaced only if the new ones win.
#
# Usage: scripts/train.sh FOLDER
# FOLDER keeps the games and each generation's weights; the same command goes on after a stop.
#
# Environment:
#   SCALE     percent of the usual number of games and of positions to calibrate on [default: 100]
#   JOBS      self-play processes [default: one for each core]
#   OUTFLANK  the program [default: a fresh release build]
#   EMBED     the file that winning weights replace [default: src/eval/weights.bin]
set -euo pipefail

# Each line is a generation: thousands of games, the depth of their labels, the empty squares from
# which there are labels, the fit's hindsight, and how many of the latest generations' games are
# fitted to. Knowledge spreads back from the end of the game, so the first generations label only
# its last part, and trust results more than their own searches. Later ones do so again, because
# short games are the cheapest way to more results, and those limit the evaluation there.
readonly GENERATIONS=(
    "100 2 20 100 1"
    "100 3 32 95 2"
    "100 3 46 95 2"
    "300 4 60 90 2"
    "3000 2 20 80 2"
    "1000 3 32 80 3"
    "6000 2 20 80 4"
    "400 4 60 80 4"
)
readonly EXACT_FROM=10
readonly QUICK_POSITIONS=80
readonly FINAL_POSITIONS=2400
readonly MATCH_GAMES=1000
readonly MATCH_NODES=20000

if [[ $# -ne 1 || $1 == -* ]]; then
    sed -n '2,12s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
root=$(dirname "$(dirname "$(realpath "$0")")")
scale=${SCALE:-100}
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
embed=$(realpath "${EMBED:-$root/src/eval/weights.bin}")
if [[ -z ${OUTFLANK:-} ]]; then
    cargo build --release --quiet --manifest-path "$root/Cargo.toml"
fi
outflank=$(realpath -e "${OUTFLANK:-$root/target/release/outflank}")
mkdir -p "$1"
cd "$1"
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

# Scales a count, to no less than a given one.
scaled() {
    awk "BEGIN { count = int($1 * $scale / 100); print (count > $2 ? count : $2) }"
}

# Runs a step of `outflank train` unless the file that it makes is there.
make() {
    [[ -e $1 ]] || "$outflank" train "${@:2}" --out "$1"
}

# Plays one generation's games in shards, and joins them.
play() {
    local games=$1 shards=() players=()
    [[ -e $games ]] && return
    for part in $(seq "$jobs"); do
        shards+=("$games.$part-of-$jobs")
        "$outflank" train selfplay "${@:2}" --shard "$part/$jobs" --out "${shards[-1]}" --resume &
        players+=($!)
    done
    for player in "${players[@]}"; do
        wait "$player"
    done
    make "$games" merge "${shards[@]}"
    rm "${shards[@]}"
}

make weights-0.bin init
files=()
for number in $(seq ${#GENERATIONS[@]}); do
    read -r thousands depth label_from hindsight kept <<<"${GENERATIONS[number - 1]}"
    echo "== generation $number of ${#GENERATIONS[@]}"
    teacher=weights-$((number - 1)).bin
    files+=("games-$number.bin")
    play "${files[-1]}" --weights "$teacher" --seed "$number" \
        --games "$(scaled $((1000 * thousands)) 100)" \
        --depth "$depth" --exact "$EXACT_FROM" --label-from "$label_from"

    # Blank weights are no place to start from: their gradients are all zero.
    start=()
    ((number == 1)) || start=(--weights "$teacher")
    make "fitted-$number.bin" fit "${files[@]: -kept}" "${start[@]}" --hindsight "$hindsight"
    positions=$((number == ${#GENERATIONS[@]} ? FINAL_POSITIONS : QUICK_POSITIONS))
    make "weights-$number.bin" calibrate "${files[-1]}" --weights "fitted-$number.bin" \
        --positions "$(scaled $positions 8)"
done

echo "== the new weights against the old"
new=weights-$number.bin
"$outflank" match --engine name=new "weights=$new" --engine name=old "weights=$embed" \
    --each nodes="$MATCH_NODES" --games "$(scaled $((MATCH_GAMES / 2)) 10 | awk '{ print 2 * $1 }')" \
    --concurrency "$jobs" --json | tail -n 1 | tee match.json

# The first interval is that of the new weights, and its lower end must be above zero.
lowest=$(grep -o '"elo_95":\[[^,]*' match.json | sed -n '1s/.*\[//p')
if [[ $lowest != null ]] && awk "BEGIN { exit !($lowest > 0) }"; then
    cp "$new" "$embed"
    echo "The new weights won, and are now in $embed."
else
    echo "The new weights did not clearly win. They stay in $PWD/$new." >&2
    exit 1
fi
