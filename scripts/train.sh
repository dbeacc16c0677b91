#!/usr/bin/env bash
# The recipe of the embedded weights: generations of self-play, fitting and calibration. A match
# against the weights that are embedded now follows, and they are replaced only if the new ones win.
#
# Usage: scripts/train.sh FOLDER
# FOLDER keeps the games and each generation's weights; the same command goes on after a stop.
#
# Environment:
#   FROM      `release-1` goes on from its weights, and `nothing` learns all anew [default: release-1]
#   SCALE     percent of the usual number of games and of positions to calibrate on [default: 100]
#   JOBS      self-play processes [default: one for each core]
#   OUTFLANK  the program [default: a fresh release build]
#   EMBED     the file that winning weights replace [default: src/eval/weights.bin]
set -euo pipefail

# Each line is a batch: thousands of games, the depth of their labels, and the empty squares from which
# labels are exact and from which there are any. If a fit follows, the line goes on with how many of
# the latest batches it takes, its hindsight, pace and passes, and how many it is calibrated on.
#
# Release 1 learned the end of the game from ten times as many games. A slow pace keeps that, and so
# do the cheap games that label only the last moves. The colour that first plays exactly gains almost
# half a disc, so each does in one of the last two batches.
readonly FROM_RELEASE_1=(
    "1000 2 10 22"
    "250 5 12 60 2 80 12 1 1"
    "140 8 14 60"
    "140 8 13 60 4 80 8 1 2"
)
readonly RELEASE_1=e38af4c
# Knowledge spreads back from the end of the game, so the first generations label only its last
# part, and trust results more than their own searches. Later ones do so again, because short games
# are the cheapest way to more results, and those limit the evaluation there.
readonly FROM_NOTHING=(
    "100 2 10 20 1 100 100 2 1"
    "100 3 10 32 2 95 100 2 1"
    "100 3 10 46 2 95 100 2 1"
    "300 4 10 60 2 90 100 2 1"
    "3000 2 10 20 2 80 100 2 1"
    "1000 3 10 32 3 80 100 2 1"
    "6000 2 10 20 4 80 100 2 1"
    "400 4 10 60 4 80 100 2 1"
)
readonly FIRST_SEED=101
readonly QUICK_POSITIONS=80
readonly FINAL_POSITIONS=600
readonly MATCH_GAMES=1000
readonly MATCH_NODES=20000

if [[ $# -ne 1 || $1 == -* ]]; then
    sed -n '2,13s/^# \{0,1\}//p' "$0" >&2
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

case ${FROM:=release-1} in
release-1)
    batches=("${FROM_RELEASE_1[@]}")
    [[ -s weights-0.bin ]] || git -C "$root" show "$RELEASE_1:src/eval/weights.bin" >weights-0.bin
    ;;
nothing)
    batches=("${FROM_NOTHING[@]}")
    make weights-0.bin init
    ;;
*)
    echo "FROM must be release-1 or nothing" >&2
    exit 2
    ;;
esac
files=()
teacher=weights-0.bin
for number in $(seq ${#batches[@]}); do
    read -r thousands depth exact label_from kept hindsight pace passes calibrated \
        <<<"${batches[number - 1]}"
    echo "== batch $number of ${#batches[@]}"
    files+=("games-$number.bin")
    play "${files[-1]}" --weights "$teacher" --seed $((FIRST_SEED + number - 1)) \
        --games "$(scaled $((1000 * thousands)) 100)" \
        --depth "$depth" --exact "$exact" --label-from "$label_from"
    [[ -n $kept ]] || continue

    # Blank weights are no place to start from: their gradients are all zero.
    start=()
    [[ $FROM == nothing && $number == 1 ]] || start=(--weights "$teacher")
    make "fitted-$number.bin" fit "${files[@]: -kept}" "${start[@]}" \
        --hindsight "$hindsight" --pace "$pace" --epochs "$passes"
    positions=$((number == ${#batches[@]} ? FINAL_POSITIONS : QUICK_POSITIONS))
    make "weights-$number.bin" calibrate "${files[@]: -calibrated}" \
        --weights "fitted-$number.bin" --positions "$(scaled $positions 8)"
    teacher=weights-$number.bin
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
