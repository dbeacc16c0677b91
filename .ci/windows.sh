#!/usr/bin/env bash
# The Windows program, under Wine, gives the same answers and files as this machine's.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

windows() { wine "$scratch/outflank.exe" "$@"; }

alike() {
    local expected
    expected=$(native "$@" | untimed)
    [[ -n $expected ]] || fail "no output from $*"
    diff <(echo "$expected") <(windows "$@" | untimed)
}

need jq
step build_for_windows
cp "$built/cross/$WINDOWS/debug/outflank.exe" "$scratch"
x86_64-w64-mingw32-gcc -shared .ci/probe/bcryptprimitives.c -o "$scratch/bcryptprimitives.dll" -ladvapi32

step alike solve samples/endgames.obf --threads 1 --json
step alike analyze f5d6c3 --depth 8 --threads 1 --json
step alike review samples/game.sgf --depth 4 --threads 1 --json

printf 'uci\nsetoption name Threads value 2\nposition startpos moves f5\ngo depth 10\n' |
    windows >"$scratch/uci.txt"
step grep '^bestmove [a-h][1-8]' "$scratch/uci.txt"

# One engine of this match is a child process.
cd "$scratch"
step windows match --engine depth=2 --engine cmd=./outflank.exe depth=1 --games 2
cd - >/dev/null

# A run that was cut off in the middle of a game goes on to the same file as an unbroken one.
selfplay=(train selfplay --games 6 --depth 2 --exact 8)
native "${selfplay[@]}" --out "$scratch/whole.games"
head -c "$(($(wc -c <"$scratch/whole.games") * 3 / 5))" "$scratch/whole.games" >"$scratch/cut.games"
step windows "${selfplay[@]}" --out "$scratch/cut.games" --resume
step cmp "$scratch/whole.games" "$scratch/cut.games"
