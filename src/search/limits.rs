use std::time::Duration;

use super::Level;
use crate::clock::Clock;
use crate::score::Estimate;

/// When a search ends. It stops at the first limit that it meets; with none, the level decides.
///
/// ```
/// # use std::time::Duration;
/// let limits = outflank::Limits::default().depth(20).move_time(Duration::from_millis(500));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) goal: Goal,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    /// A level that holds beside the other limits, unlike the one among the engine's options.
    pub(crate) level: Option<Level>,
    /// Scores outside this range are only bounded, which is faster.
    pub(crate) window: Option<Window>,
}

impl Limits {
    /// Search to the end of the game.
    pub fn solve() -> Self {
        Self { goal: Goal::Solve, ..Self::default() }
    }

    /// Search to the end of the game, but only for the winner.
    pub(crate) fn win_loss_draw() -> Self {
        let window = Window { alpha: Estimate::discs(-1), beta: Estimate::discs(1) };
        Self { window: Some(window), ..Self::solve() }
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

    /// Stop after `time`.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Take a fair share of the mover's `remaining` time, which gains `increment` with each move.
    #[must_use]
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock::new(remaining, increment)), ..self }
    }

    /// The level that governs this search, given the one among the engine's options.
    pub(crate) fn level_in_force(&self, fallback: Level) -> Option<Level> {
        let unlimited = Self { window: None, ..*self } == Self::default();
        self.level.or(unlimited.then_some(fallback))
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

/// The scores strictly between `alpha` and `beta`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub alpha: Estimate,
    pub beta: Estimate,
}

impl Window {
    pub(crate) const FULL: Self =
        Self { alpha: Estimate(-Estimate::INFINITY.0), beta: Estimate::INFINITY };

    /// The same window as the other player sees it.
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
