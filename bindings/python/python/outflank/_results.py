"""What the engine and the book answer. The fields are the command's JSON keys."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from outflank._outflank import Position


class Chances(NamedTuple):
    """The percentages with which perfect play wins, draws and loses for the mover."""

    win: float
    draw: float
    loss: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One move with its score.

    Attributes:
        move: A square, or "pass".
        score: The final disc difference for the mover.
        exact: Whether the score is proven to the end of the game, with nothing pruned.
        bound: Set if the score is only a bound: under `wld`, or if a limit cut an iteration short.
        range: Holds the score of perfect play nine times in ten, both ends included.
        chances: Of that score's sign.
        pv: The expected play, from `move` on.
        visits: The simulations through this move, under MCTS.
        win_rate: What they came to, in percent. None without visits.
        prior: There were none, so the score is only the evaluation's.
    """

    move: str
    score: float
    exact: bool
    bound: Literal["lower", "upper"] | None = None
    range: tuple[int, int]
    chances: Chances
    pv: list[str]
    visits: int | None = None
    win_rate: float | None = None
    prior: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The result of one search. From `move` to `pv` it repeats its first `Line`.

    Attributes:
        position: What was searched.
        move: None if the game is over.
        moves: As many lines as `multipv` asks for, best first.
        depth: The placed discs that the last finished iteration looked ahead.
        confidence: That iteration's, in percent. None under MCTS.
        nodes: The positions searched, or the simulations. A move from the book has none.
        seconds: The time that it took.
    """

    position: Position
    move: str | None
    score: float
    exact: bool
    bound: Literal["lower", "upper"] | None = None
    range: tuple[int, int]
    chances: Chances
    pv: list[str]
    moves: list[Line]
    depth: int
    confidence: float | None
    nodes: int
    seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    """One ply of a reviewed game. Both scores are the mover's, from equally deep searches.

    Attributes:
        ply: From 1, passes included.
        position: Where the move was played.
        side: The mover.
        played: The move of the game.
        played_score: What that leads to.
        played_line: The played move and the best play after it.
        best: The played move, unless another is better.
        score: What that leads to.
        best_line: The best move and the best play after it.
        loss: `score` less `played_score`.
        exact: Whether both scores are exact.
        given: The move was given, as in an XOT opening, and counts as the best.
        mark: Set if the move is blamed, as it is sure to lose discs.
        swing: Set if it also changes who wins.
        lesson: For a move that is blamed: its loss and both lines, in words.
    """

    ply: int
    position: Position
    side: Literal["black", "white"]
    played: str
    played_score: float
    played_line: list[str]
    best: str
    score: float
    best_line: list[str]
    loss: float
    exact: bool
    given: bool = False
    mark: Literal["?!", "?", "??"] | None = None
    swing: Literal["win_to_draw", "win_to_loss", "draw_to_loss"] | None = None
    lesson: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BookMove:
    """A move that a book has a score for.

    Attributes:
        move: A square, or a forced pass.
        score: For the mover, backed up from the end of the book's best line.
        exact: Whether the score is proven.
        depth: Of the shallowest search that the score rests on; 0 if an imported book does not say.
        confidence: The least among those searches, in percent.
    """

    move: str
    score: float
    exact: bool
    depth: int
    confidence: float


# The keys whose values have a better type than JSON gives them.
_TYPES: dict[str, Callable[[Any], object]] = {
    "position": Position,
    "range": tuple,
    "chances": lambda shares: Chances(**{name: float(it) for name, it in shares.items()}),
    "moves": lambda lines: _build(Line, lines),
    **dict.fromkeys(["score", "played_score", "loss", "confidence", "win_rate"], float),
}


def _build(kind: type, data: list[Any] | dict[str, Any]) -> object:
    if isinstance(data, list):
        return [_build(kind, item) for item in data]
    typed = {key: _TYPES[key](it) for key, it in data.items() if key in _TYPES and it is not None}
    return kind(**data | typed)


def load(kind: type, text: str) -> object:
    """The JSON object in `text` as one of the classes above, or a list of them."""
    return _build(kind, json.loads(text))
