#!/usr/bin/env bash
# Has the real Quarry GUI play a whole game, outflank against outflank, on a virtual screen.
# Fails unless Quarry itself records a finished game whose winner the engine agrees with.
#
# Usage: scripts/quarry.sh PATH-TO-OUTFLANK [SCREENSHOT.png]
# Needs: apt-get install quarry xvfb xdotool openbox imagemagick
set -euo pipefail

readonly TIMEOUT_SECONDS=120
export PATH="$PATH:/usr/games"

fail() {
    echo "quarry.sh: $*" >&2
    exit 1
}

# Runs a command again and again until it succeeds. The first argument says what is awaited.
await() {
    local what=$1 deadline=$((SECONDS + TIMEOUT_SECONDS))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for $what"
        sleep 0.2
    done
}

clean_up() {
    # shellcheck disable=SC2046 # one word for each job
    kill $(jobs -p) 2>/dev/null || true
    wait
    rm -rf "$scratch"
}

# Each player is the engine at some level, with its replies logged before Quarry sees them.
add_player() {
    local name=$1 level=$2
    cat >"$scratch/$name" <<END
#!/bin/sh
"\$HOME/outflank" --level $level --hash 16 | while IFS= read -r line; do
    echo "\$line" >>"\$HOME/replies"
    echo "\$line"
done
END
    chmod +x "$scratch/$name"
    cat >>"$scratch/.quarry" <<END
[GTP Engine "Outflank level $level"]
Screen name format = "Outflank level $level"
Name = "Outflank"
Version = "1"
Command line = "$scratch/$name"
Supported games = "Reversi"

END
}

configure_quarry() {
    ln -s "$engine" "$scratch/outflank"
    add_player black 8
    add_player white 6
    cat >>"$scratch/.quarry" <<END
[New Game Parameters]
Game = "Reversi"
Black is computer = true
Engine playing black = "Outflank level 8"
White is computer = true
Engine playing white = "Outflank level 6"

[New Reversi Game Parameters]
Board size = 8
Time control type = 1
Time limit for game = 05:00
END
}

start_desktop() {
    Xvfb -displayfd 3 -screen 0 1000x700x24 -nolisten tcp 3>"$scratch/display" 2>/dev/null &
    await "the X server" test -s "$scratch/display"
    DISPLAY=":$(cat "$scratch/display")"
    export DISPLAY
    openbox --startup "touch $scratch/desktop" >/dev/null 2>&1 &
    await "the window manager" test -e "$scratch/desktop"
}

is_in_front() {
    xdotool getactivewindow getwindowname | grep -E "$1"
}

# Presses keys once the window with a matching title is in front.
press() {
    await "the window \"$1\"" is_in_front "$1"
    sleep 1
    xdotool key --delay 500 "${@:2}"
}

# The engine's `final_score` after the given GTP command; it fails if the game is not over.
score_after() {
    printf '%s\nfinal_score\n' "$1" | "$engine" --hash 1 | grep -E '^= ([BW]\+[0-9]+|0)$'
}

has_game_ended() {
    local moves
    moves=$(sed -nE 's/^=[0-9]* ([a-h][1-8])$/\1/p' "$scratch/replies" | tr '\n' ' ')
    score_after "outflank-position startpos moves $moves"
}

save_game() {
    xdotool key ctrl+s
    press "Save" ctrl+a
    xdotool type "$scratch/game.sgf"
    xdotool key Return
    await "the saved game" grep 'RE\[' "$scratch/game.sgf"
}

check_game() {
    local recorded scored
    ! grep '^?' "$scratch/replies" || fail "the engine refused a command"
    recorded=$(sed -nE 's/.*RE\[([^]]*)\].*/\1/p' "$scratch/game.sgf")
    scored=$(score_after "loadsgf $scratch/game.sgf") || fail "the saved game is not finished"
    # Quarry gives the empty squares to nobody, so the margins may differ.
    [[ $recorded =~ ^([BW]\+[0-9]+|0|Draw)$ ]] || fail "Quarry recorded the result $recorded"
    [[ ${recorded/Draw/0} == "${scored:2:1}"* ]] || fail "Quarry has $recorded, the engine $scored"
    echo "Quarry played a whole game: $recorded"
}

[[ $# -eq 1 || $# -eq 2 ]] || fail "usage: scripts/quarry.sh PATH-TO-OUTFLANK [SCREENSHOT.png]"
[[ -x $1 ]] || fail "$1 is not a program"
for program in quarry Xvfb xdotool openbox import; do
    command -v "$program" >/dev/null || fail "$program is missing; see the top of this script"
done
engine=$(realpath "$1")
scratch=$(mktemp -d)
trap clean_up EXIT
export HOME=$scratch LC_ALL=C.UTF-8

configure_quarry
start_desktop
quarry >/dev/null 2>&1 &
press "Quarry" alt+n
press "New Game" alt+f alt+p
await "the end of the game" has_game_ended
sleep 1
if [[ $# -eq 2 ]]; then
    import -window "$(xdotool getactivewindow)" -strip "$2"
fi
save_game
check_game
