"""Matches and ratings, in which a player is an engine, a command or a function."""

import json
import math
import os
import re
import shlex
import traceback
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from outflank._outflank import Engine, Game, Position, play_match

Player: TypeAlias = Engine | str | os.PathLike[str] | Callable[[Position], str]

_MOST_GAMES = 100_000_000
_MOST_CONCURRENCY = 1024


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchResult:
    """How the first player of `match` fared, or the player of `rate`.

    Attributes:
        name: Its name in the records.
        elo: From `match` its lead, which is infinite after a perfect score. From `rate` its rating.
        elo_95: The 95% interval of that.
        games: All that were played, forfeits included.
        wins: Its wins.
        draws: The draws.
        losses: Its losses.
        forfeits: The games that either side lost by a fault.
        discs: Its mean final margin in the other games, if there are any.
    """

    name: str
    elo: float
    elo_95: tuple[float, float]
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    discs: float | None


def match(
    first: Player,
    second: Player,
    *,
    games: int = 100,
    openings: Iterable[Game | str] | None = None,
    seed: int = 1,
    concurrency: int = 1,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    **each: object,
) -> MatchResult:
    """Plays two players against each other, like `outflank match`.

    A player is one of these:
    - A function from a `Position` to a move. It is called on this thread, and never has to pass.
    - An `Engine`. A new one with its options plays, on one thread and with no book unless those say
      otherwise.
    - A command such as "./bot --fast", or the words of an engine such as "cmd=./bot proto=gtp".

    Other keywords are words for both, as in `depth=4` or `tc="10+0.1"`. `out` keeps each game as it
    ends, and with `resume` the same call goes on after a stop.

    An illegal move, an exception or a crash forfeits that game, with a warning. But a player that
    cannot move at all ends the match: with its own exception, or else a RuntimeError.
    """
    asked = _Asked(games, openings, seed, concurrency, out, resume, _words(each))
    return asked.play([_player(first), _player(second)])


def rate(
    player: Player,
    *,
    games: int = 200,
    seed: int = 1,
    concurrency: int = 1,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    **words: object,
) -> MatchResult:
    """The rating of `player`, like `outflank rate --engine`. A random mover has 0.

    It plays against `Engine(elo=...)` of its own strength. The arguments are those of `match`, but
    other keywords are words for the player alone.
    """
    own, function = _player(player)
    asked = _Asked(games, None, seed, concurrency, out, resume, [])
    return asked.play([(own + _words(words), function)])


@dataclass
class _Function:
    """A player's function, whose faults become text for the referee."""

    choose: Callable[[Position], object]
    error: Exception | None = None

    def __call__(self, position: Position) -> tuple[str, bool]:
        try:
            move = self.choose(position)
        except Exception as error:
            self.error, frame = error, traceback.extract_tb(error.__traceback__)[-1]
            return f"{error!r} in {frame.name}, line {frame.lineno}", True
        return move if isinstance(move, str) and move.isprintable() else ascii(move), False


_Entry: TypeAlias = tuple[list[str], _Function | None]


def _player(player: Player) -> _Entry:
    if isinstance(player, Engine):
        return player.words, None
    if isinstance(player, os.PathLike):
        return [f"cmd={shlex.quote(os.path.abspath(player))}"], None
    if isinstance(player, str):
        has_words = re.match(r"\s*[\w.-]+=", player)
        return shlex.split(player) if has_words else [f"cmd={player}"], None
    if callable(player):
        return [f"name={getattr(player, '__name__', type(player).__name__)}"], _Function(player)
    raise TypeError(f"expected an Engine, a command or a function, not {type(player).__name__}")


def _words(keywords: dict[str, object]) -> list[str]:
    return [f"{key}={value}" for key, value in keywords.items() if value is not None]


@dataclass
class _Asked:
    """What the native runner reads."""

    games: int
    openings: Iterable[Game | str] | None
    seed: int
    concurrency: int
    out: str | os.PathLike[str] | None
    resume: bool
    shared: list[str]

    def play(self, players: list[_Entry]) -> MatchResult:
        self.check()
        self.players = players
        self.openings = None if self.openings is None else list(self.openings)
        try:
            row = json.loads(play_match(self))
        except RuntimeError as failure:
            for _, function in players:
                if function and function.error and repr(function.error)[:50] in str(failure):
                    raise function.error from None
            raise
        # JSON has no infinity.
        low, high = row["elo_95"]
        row["elo_95"] = -math.inf if low is None else low, math.inf if high is None else high
        if row["elo"] is None:
            row["elo"] = math.inf if row["wins"] else -math.inf
        return MatchResult(**{key: row[key] for key in MatchResult.__annotations__})

    def check(self) -> None:
        for name, least, most in [
            ("games", 1, _MOST_GAMES),
            ("concurrency", 1, _MOST_CONCURRENCY),
            ("seed", 0, 2**64 - 1),
        ]:
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"{name}={getattr(self, name)}: expected {least} to {most}")
        if isinstance(self.openings, str):
            raise TypeError("openings: expected games, such as a list or `outflank.read(path)`")
        if self.resume and self.out is None:
            raise ValueError("resume needs out")

    @staticmethod
    def warn(text: str) -> None:
        # Past this, `play` and `match` or `rate`.
        warnings.warn(text, RuntimeWarning, stacklevel=4)
