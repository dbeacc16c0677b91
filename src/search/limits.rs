//! What one search is asked to do.

use std::time::Duration;

use super::level::Level;
use super::window::Window;
use crate::board::{Move, Position, SquareSet};
use crate::clock::Clock;
use crate::score::{Confidence, Estimate};

/// When a search ends, and the settings that hold for it alone.
///
/// It stops at the first limit that it meets. A [level](crate::Options::level) that was set is one
/// of them; with no limit at all, [`Level::DEFAULT`] decides.
///
/// ```
/// # use std::time::Duration;
/// # use outflank::{Confidence, Limits};
/// let quick = Limits::default().depth(20).move_time(Duration::from_millis(500));
/// let careful = Limits::default().depth(8).confidence(Confidence::CERTAIN).lines(3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) goal: Goal,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// Scores outside this range are only bounded, which is faster.
    pub(crate) window: Option<Window>,
    /// Each of these five stands in for the engine's option.
    pub(crate) level: Option<Level>,
    pub(crate) confidence: Option<Confidence>,
    pub(crate) endgame_confidence: Option<Confidence>,
    pub(crate) lines: Option<usize>,
    pub(crate) max_loss: Option<Estimate>,
    /// Empty for all moves.
    pub(crate) only_moves: SquareSet,
    /// It goes on with the work of the last search, whose entries in the table do not age.
    pub(crate) is_sequel: bool,
}

impl Limits {
    /// Search to the end of the game.
    pub fn solve() -> Self {
        Self { goal: Goal::Solve, ..Self::default() }
    }

    /// Search to the end of the game, but only for the winner.
    pub fn win_loss_draw() -> Self {
        let window = Window { alpha: Estimate::discs(-1), beta: Estimate::discs(1) };
        Self { window: Some(window), ..Self::solve() }
    }

    /// These limits for a solve, which with `is_win_loss_draw` is only for the winner.
    #[must_use]
    pub fn solving(self, is_win_loss_draw: bool) -> Self {
        let Self { goal, window, .. } =
            if is_win_loss_draw { Self::win_loss_draw() } else { Self::solve() };
        Self { goal, window, ..self }
    }

    /// Search until a [`Control`](super::Control) stops it or the game is solved.
    pub fn infinite() -> Self {
        Self { goal: Goal::Infinite, ..Self::default() }
    }

    /// Look at most `discs` placed discs ahead, and at least one. A pass costs nothing.
    #[must_use]
    pub fn depth(self, discs: u32) -> Self {
        Self { depth: Some(discs), ..self }
    }

    /// Stop soon after `count` nodes.
    #[must_use]
    pub fn nodes(self, count: u64) -> Self {
        Self { nodes: Some(count), ..self }
    }

    /// Answer within `time`.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Take a fair share of the mover's `remaining` time, which gains `increment` with each move.
    #[must_use]
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        self.with_clock(Clock::new(remaining, increment))
    }

    /// Take a fair share of the time on the mover's `clock`.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Search no deeper than `level` does, whatever the other limits and the engine's level allow.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Prune at `confidence`, whatever the engine's confidence and its schedule say.
    #[must_use]
    pub fn confidence(self, confidence: Confidence) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// Prune at `confidence` if the search reaches the end of the game.
    #[must_use]
    pub fn endgame_confidence(self, confidence: Confidence) -> Self {
        Self { endgame_confidence: Some(confidence), ..self }
    }

    /// Score the best `count` moves, and at least one.
    #[must_use]
    pub fn lines(self, count: usize) -> Self {
        Self { lines: Some(count.max(1)), ..self }
    }

    /// Let a move that is [played](crate::Engine::play) lose up to `discs`, for variety.
    #[must_use]
    pub fn max_loss(self, discs: f64) -> Self {
        Self { max_loss: Some(Estimate::from_discs(discs).max(Estimate::ZERO)), ..self }
    }

    /// Choose among those of `moves` that are legal, or among all moves if none is.
    #[must_use]
    pub fn only_moves(self, moves: &[Move]) -> Self {
        let add = |squares, choice: &Move| match choice {
            Move::Place(square) => squares | square.set(),
            Move::Pass => squares,
        };
        Self { only_moves: moves.iter().fold(SquareSet::EMPTY, add), ..self }
    }

    /// The moves that a search of `position` chooses among.
    pub(crate) fn moves_in(&self, position: Position) -> Vec<Move> {
        match self.only_moves & position.playable() {
            SquareSet::EMPTY => position.legal_moves(),
            squares => squares.into_iter().map(Move::Place).collect(),
        }
    }

    /// The level that caps this search on an engine whose [option](crate::Options::level) is
    /// `chosen`. That caps all but a solve and an infinite search.
    pub fn level_in_force(&self, chosen: Option<Level>) -> Option<Level> {
        let is_unlimited =
            matches!(self, Self { depth: None, nodes: None, move_time: None, clock: None, .. });
        let standing = chosen.or(is_unlimited.then_some(Level::DEFAULT));
        self.level.or(standing.filter(|_| self.goal == Goal::BestMove))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The best move within the limits.
    #[default]
    BestMove,
    /// The end of the game, by default with nothing pruned.
    Solve,
    /// As deep as it gets before it is stopped.
    Infinite,
}
