//! What the rules say of one line of play.

use crate::board::stability::Stability;
use crate::board::{Board, Color, Game, Move, Position, Square, SquareSet};

/// A line with each of its positions. A number of plies beyond its end stands for the end.
pub(super) struct Trace(Game);

impl Trace {
    /// None unless `line` has a legal move.
    pub(super) fn new(start: Position, line: &[Move]) -> Option<Self> {
        Some(Self(Game::new(start).with_legal(line))).filter(|trace| trace.len() > 0)
    }

    pub(super) fn len(&self) -> usize {
        self.0.plies().len()
    }

    /// Whether it goes to the end of the game.
    pub(super) fn is_whole(&self) -> bool {
        self.0.position().is_over()
    }

    pub(super) fn at(&self, plies: usize) -> Position {
        self.0.plies().get(plies).map_or(self.0.position(), |&(position, _)| position)
    }

    pub(super) fn first(&self, plies: usize) -> Vec<Move> {
        self.0.moves().take(plies).collect()
    }

    pub(super) fn text(&self, plies: usize) -> String {
        spelt(&self.first(plies))
    }

    /// The moves of `side` on `squares`, each with the number of plies before it.
    pub(super) fn placed(
        &self,
        side: Color,
        squares: SquareSet,
    ) -> impl Iterator<Item = (usize, Square)> {
        self.moves_of(side).filter_map(move |(ply, choice)| match choice {
            Move::Place(square) if squares.contains(square) => Some((ply, square)),
            _ => None,
        })
    }

    pub(super) fn first_pass(&self, side: Color) -> Option<usize> {
        self.moves_of(side).find(|&(_, choice)| choice == Move::Pass).map(|(ply, _)| ply)
    }

    /// Who fills `region`, if it is filled.
    pub(super) fn last_in(&self, region: SquareSet) -> Option<Color> {
        let is_filled = |position: &Position| (position.board().empties() & region).is_empty();
        self.0.positions().find(is_filled).map(|position| !position.side_to_move())
    }

    /// The discs of `side` at the end, and the empty squares that it could take at its last turn.
    pub(super) fn held_or_open(&self, side: Color) -> SquareSet {
        let end = self.0.position();
        let last_turn = self.0.positions().rfind(|position| position.side_to_move() == side);
        end.discs(side) | last_turn.unwrap_or(end).playable() & end.board().empties()
    }

    /// Those that are proven to be; there may be more.
    pub(super) fn stable(&self, side: Color, plies: usize) -> SquareSet {
        let position = self.at(plies);
        let (mover, opponent) = (position.discs(!side), position.discs(side));
        Stability::get().of_opponent(Board { mover, opponent })
    }

    /// The discs of `side` that touch an empty square.
    pub(super) fn frontier(&self, side: Color, plies: usize) -> SquareSet {
        let position = self.at(plies);
        position.discs(side) & position.board().empties().neighbours()
    }

    fn moves_of(&self, side: Color) -> impl Iterator<Item = (usize, Move)> {
        let plies = self.0.plies().iter().enumerate();
        plies.filter(move |(_, it)| it.0.side_to_move() == side).map(|(ply, it)| (ply, it.1))
    }
}

/// The `empties` that are joined to `square`, by a side or a corner.
pub(super) fn region_of(square: Square, empties: SquareSet) -> SquareSet {
    let grow = |&region: &SquareSet| {
        Some(region | region.neighbours() & empties).filter(|&larger| larger != region)
    };
    std::iter::successors(Some(square.set()), grow).last().unwrap_or_default()
}

/// `moves` with spaces between them.
pub(super) fn spelt(moves: &[Move]) -> String {
    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
}

pub(super) fn name(side: Color) -> &'static str {
    if side == Color::Black { "Black" } else { "White" }
}
