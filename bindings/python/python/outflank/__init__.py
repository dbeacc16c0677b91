"""A Reversi (Othello) engine.

Make an `Engine`, give it a `Position`, and read the `Report`:

>>> import outflank
>>> board = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"
>>> report = outflank.Engine().solve(outflank.Position(board))
>>> report.move, report.score, report.exact
('b7', 0.0, True)

Moves are strings such as "f5" and "pass". A score is the final disc difference for the mover.
"""

from outflank._matches import MatchResult, match, rate
from outflank._outflank import (
    Book,
    Drill,
    Engine,
    Game,
    MoveCounts,
    Position,
    Reader,
    __version__,
    deciding_move,
    opening,
    read,
)
from outflank._results import (
    Answer,
    BookMove,
    Chances,
    Continuation,
    DrillProgress,
    Judgement,
    Line,
    PlayerCount,
    Puzzle,
    Reason,
    Report,
    Turn,
)

__all__ = [
    "Answer",
    "Book",
    "BookMove",
    "Chances",
    "Continuation",
    "Drill",
    "DrillProgress",
    "Engine",
    "Game",
    "Judgement",
    "Line",
    "MatchResult",
    "MoveCounts",
    "PlayerCount",
    "Position",
    "Puzzle",
    "Reader",
    "Reason",
    "Report",
    "Turn",
    "__version__",
    "deciding_move",
    "match",
    "opening",
    "rate",
    "read",
]
