"""A Reversi (Othello) engine.

Make an `Engine`, give it a `Position`, and read the `Report`:

>>> import outflank
>>> board = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"
>>> report = outflank.Engine().solve(outflank.Position(board))
>>> report.move, report.score, report.exact
('b7', 0.0, True)

Moves are strings such as "f5" and "pass". A score is the final disc difference for the mover.
"""

from outflank._outflank import Book, Engine, Game, Position, Reader, __version__, read
from outflank._results import BookMove, Chances, Judgement, Line, Report

__all__ = [
    "Book",
    "BookMove",
    "Chances",
    "Engine",
    "Game",
    "Judgement",
    "Line",
    "Position",
    "Reader",
    "Report",
    "__version__",
    "read",
]
