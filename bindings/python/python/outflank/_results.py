"""What the engine and the book answer. The fields are the command's JSON keys."""

import json
from collections.abc import Callable
from dataclasses import dataclass, fields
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
class Reason:
    """Why a move is a mistake: a difference between its line and the best line.

    Attributes:
        kind: What it gives away.
        text: That in a sentence.
        after: The start of one of the two lines, after which the board shows it.
        squares: The squares to mark on that board.
    """

    kind: Literal[
        "wipe_out",
        "corner_given",
        "corner_missed",
        "corner_opened",
        "parity",
        "pass",
        "stable_discs",
        "moves_lost",
        "moves_given",
        "frontier",
    ]
    text: str
    after: list[str]
    squares: list[str]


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
        depth: Of the shallower of the two searches.
        given: The move was given, as in an XOT opening, and counts as the best.
        mark: Set if the move is blamed, as it is sure to lose discs.
        swing: Set if it also changes who wins.
        lesson: For a move that is blamed: its loss, both lines and the reason, in words.
        reason: Set if it is blamed and its lines show why.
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
    depth: int
    given: bool = False
    mark: Literal["?!", "?", "??"] | None = None
    swing: Literal["win_to_draw", "win_to_loss", "draw_to_loss"] | None = None
    lesson: str | None = None
    reason: Reason | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle:
    """A position in which a game went wrong, and one move is plainly best.

    Attributes:
        game: The game's place among those that were given, from 1.
        ply: In that game, from 1.
        position: The solver is to move.
        side: The solver's colour.
        player: Who had that in the game.
        solution: The best move, the reply, the next best move, and so on.
        score: Of the best move.
        exact: Whether that, and the margin, are proven.
        margin: The discs by which it leads the second best.
        played: The move of the game.
        loss: The discs that this gave away.
        reason: Why, if the lines show that.
    """

    game: int
    ply: int
    position: Position
    side: Literal["black", "white"]
    player: str | None
    solution: list[str]
    score: float
    exact: bool
    margin: float
    played: str
    loss: float
    reason: Reason | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """What a move in a puzzle comes to.

    Attributes:
        verdict: "right" if there is another move to find.
        reply: The plies up to the solver's next move, or the reply that punishes a wrong one.
        judgement: Of a move that is not the solution's.
    """

    verdict: Literal["right", "solved", "wrong"]
    reply: list[str]
    judgement: Judgement | None = None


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


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerCount:
    """In how many `games` the player called `name` chose a move."""

    name: str
    games: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Continuation:
    """A move that a book scores or that was played. It starts as a `BookMove`, or with None.

    Attributes:
        range: That which one search of its depth would give the score.
        name: Of the opening that it leads to, if that very position has one.
        games: Those with this move. `wins`, `draws` and `losses` are its player's.
        players: The five who played it most often.
    """

    move: str
    score: float | None
    exact: bool
    depth: int | None
    confidence: float | None
    range: tuple[int, int] | None
    name: str | None
    games: int
    wins: int
    draws: int
    losses: int
    players: list[PlayerCount]


@dataclass(frozen=True, slots=True, kw_only=True)
class DrillProgress:
    """How far a learner has got.

    Attributes:
        lines: Those to learn.
        learned: Those in which every position was answered rightly when it was last asked.
        positions: Those in which the learner has a choice.
        missed: Those that had a slip when they were last asked.
    """

    lines: int
    learned: int
    positions: int
    missed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """Where a line of a drill stands.

    Attributes:
        status: After a "slip" the same position may be answered again.
        moves: The line so far, with the opponent's reply, but without a slip.
        position: Where that ends.
        expected: After a slip: the moves that were right, best first.
        loss: The discs that a slip loses, if the book has a score for it.
        progress: With this answer counted.
    """

    status: Literal["your_move", "done", "slip"]
    moves: list[str]
    position: Position
    expected: list[str]
    loss: float | None
    progress: DrillProgress


# The keys whose values have a better type than JSON gives them.
_TYPES: dict[str, Callable[[Any], object]] = {
    "position": Position,
    "range": tuple,
    "chances": lambda shares: Chances(**{name: float(it) for name, it in shares.items()}),
    "moves": lambda lines: _build(Line, lines),
    "reason": lambda reason: _build(Reason, reason),
    "judgement": lambda judged: _build(Judgement, judged),
    "players": lambda players: _build(PlayerCount, players),
    "progress": lambda progress: _build(DrillProgress, progress),
    **dict.fromkeys(["score", "played_score", "loss", "margin", "confidence", "win_rate"], float),
}


def _build(kind: type, data: list[Any] | dict[str, Any] | str) -> object:
    if isinstance(data, str):  # The "moves" of a turn are no lines.
        return data
    if isinstance(data, list):
        return [_build(kind, item) for item in data]
    typed = {key: _TYPES[key](it) for key, it in data.items() if key in _TYPES and it is not None}
    return kind(**data | typed)


def load(kind: type, text: str) -> object:
    """The JSON object in `text` as one of the classes above, or a list of them."""
    return _build(kind, json.loads(text))


def _plain(result: Any) -> object:
    if isinstance(result, Position):
        return result.board
    return {field.name: getattr(result, field.name) for field in fields(result)}


def dump(result: object) -> str:
    """One of the classes above as the JSON that it was loaded from."""
    return json.dumps(result, default=_plain)
