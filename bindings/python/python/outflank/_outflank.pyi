from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from outflank._results import (
    Answer,
    BookMove,
    Continuation,
    DrillProgress,
    Judgement,
    Line,
    Puzzle,
    Report,
    Turn,
)

__all__ = [
    "Book",
    "Drill",
    "Engine",
    "Game",
    "MoveCounts",
    "Position",
    "Reader",
    "__version__",
    "deciding_move",
    "opening",
    "play_match",
    "read",
    "run_command",
]
__version__: str

_Color: TypeAlias = Literal["black", "white"]
_Path: TypeAlias = str | PathLike[str]
_Where: TypeAlias = Position | Game | str

@type_check_only
class _Options(TypedDict, total=False):
    threads: int | None
    hash: int | None
    confidence: float | None
    confidence_schedule: str | None
    endgame_confidence: float | Literal["auto"] | None
    algorithm: Literal["alphabeta", "mcts"] | None
    mcts_policy: str | None
    mcts_leaf: str | None
    exploration: float | Literal["auto"] | None
    multipv: int | Literal["all"] | None
    seed: int | None
    weights: _Path | None
    book: _Path | None
    kernel: str | None
    level: int | None
    elo: float | Literal["off"] | None
    max_loss: float | Literal["auto"] | None
    move_overhead: int | None

@type_check_only
class _Limits(TypedDict, total=False):
    depth: int | None
    nodes: int | None
    movetime: float | None
    level: int | None
    confidence: float | None
    endgame_confidence: float | None

@type_check_only
class _SearchLimits(_Limits, total=False):
    multipv: int | Literal["all"] | None

@final
class Position:
    def __new__(cls, text: str | None = None) -> Self: ...
    @property
    def board(self) -> str: ...
    @property
    def side_to_move(self) -> _Color: ...
    @property
    def empties(self) -> int: ...
    @property
    def must_pass(self) -> bool: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def margin(self) -> int | None: ...
    def legal_moves(self) -> list[str]: ...
    def play(self, move: str) -> Position: ...
    def disc(self, square: str) -> _Color | None: ...
    def disc_count(self, color: _Color) -> int: ...
    def to_numpy(self) -> NDArray[np.int8]: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Game:
    def __new__(cls, text: str | None = None) -> Self: ...
    @property
    def start(self) -> Position: ...
    @property
    def position(self) -> Position: ...
    @property
    def positions(self) -> list[Position]: ...
    @property
    def moves(self) -> list[str]: ...
    @property
    def black(self) -> str | None: ...
    @property
    def white(self) -> str | None: ...
    @property
    def event(self) -> str | None: ...
    @property
    def date(self) -> str | None: ...
    @property
    def result(self) -> str | None: ...
    @property
    def margin(self) -> int | None: ...
    @property
    def opening(self) -> str | None: ...
    @property
    def known(self) -> dict[str, float]: ...
    @property
    def line(self) -> int: ...
    @property
    def comment(self) -> str | None: ...
    @property
    def tags(self) -> dict[str, str]: ...
    def to_dict(self) -> dict[str, Any]: ...
    def to_text(self, format: Literal["transcript", "obf", "ggf", "sgf", "pgn", "json"]) -> str: ...

@final
class Reader:
    def __iter__(self) -> Self: ...
    def __next__(self) -> Game: ...

@final
class Book:
    def __new__(cls, path: _Path | None = None) -> Self: ...
    def moves(self, position: _Where) -> list[BookMove]: ...
    def cut(
        self,
        *,
        max_loss: float | None = None,
        plies: int | None = None,
        color: _Color | None = None,
        opening: Game | str | None = None,
    ) -> Book: ...
    def save(self, path: _Path, *, overwrite: bool = False) -> None: ...
    def __len__(self) -> int: ...

@final
class MoveCounts:
    def __new__(cls, games: Game | str | Iterable[Game | str]) -> Self: ...
    def moves(
        self,
        position: _Where,
        *,
        player: str | None = None,
        color: _Color | None = None,
        book: Book | None = None,
    ) -> list[Continuation]: ...
    def usual_line(
        self, position: _Where, *, player: str | None = None, color: _Color | None = None
    ) -> list[str]: ...

@final
class Drill:
    def __new__(
        cls,
        color: _Color,
        *,
        book: Book | None = None,
        opening: Game | str | None = None,
        max_loss: float | None = None,
        plies: int | None = None,
        tolerance: float | None = None,
        memory: str | None = None,
        seed: int | None = None,
    ) -> Self: ...
    def start(self) -> Turn: ...
    def answer(self, move: str) -> Turn: ...
    @property
    def progress(self) -> DrillProgress: ...
    @property
    def memory(self) -> str: ...

@final
class Engine:
    def __new__(cls, **options: Unpack[_Options]) -> Self: ...
    def configure(self, **options: Unpack[_Options]) -> None: ...
    @property
    def words(self) -> list[str]: ...
    def search(self, position: _Where, **limits: Unpack[_SearchLimits]) -> Report: ...
    def solve(
        self, position: _Where, *, wld: bool = False, **limits: Unpack[_SearchLimits]
    ) -> Report: ...
    def score_moves(
        self, position: _Where, *, solve: bool = False, **limits: Unpack[_Limits]
    ) -> list[Line]: ...
    def search_all(
        self, positions: Iterable[_Where], *, solve: bool = False, **limits: Unpack[_SearchLimits]
    ) -> list[Report]: ...
    def label(
        self, positions: Iterable[_Where], *, solve: bool = False, **limits: Unpack[_Limits]
    ) -> NDArray[np.float64]: ...
    def review(
        self, game: Game | str, *, given: int | None = None, **limits: Unpack[_Limits]
    ) -> list[Judgement]: ...
    def puzzles(
        self,
        games: Game | str | Iterable[Game | str],
        *,
        player: str | None = None,
        color: _Color | None = None,
        **limits: Unpack[_Limits],
    ) -> list[Puzzle]: ...
    def answer(self, puzzle: Puzzle, move: str, so_far: Sequence[str] | None = None) -> Answer: ...
    def play(
        self,
        position: _Where,
        *,
        clock: float | None = None,
        increment: float | None = None,
        **limits: Unpack[_SearchLimits],
    ) -> Report: ...
    def new_game(self) -> None: ...
    def evaluate(self, position: _Where) -> float: ...

def deciding_move(judgements: Sequence[Judgement]) -> Judgement | None: ...
def opening(name: str) -> Game: ...
def read(path: _Path, *, skip_bad: bool = False, encoding: str | None = None) -> Reader: ...
def play_match(asked: object) -> str: ...
def run_command(words: Sequence[str]) -> int: ...
