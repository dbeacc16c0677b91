//! The solver's state, its choice of a routine, and the steps that all routines share.

use super::cache::SolverCache;
use super::threshold::Threshold;
use crate::board::Board;
use crate::board::stability::Stability;
use crate::kernel::{Kernel, accelerate};
use crate::score::Discs;

/// Stable discs are counted only if the opponent has more discs than the `needed` stable ones, by
/// `min(STABILITY_SLACK + 3 * empties / 4, needed / 2)`.
const STABILITY_SLACK: i32 = 4;
/// More than there are discs.
const DISABLING_SLACK: i32 = 128;

pub(crate) struct Solver<'a, K> {
    pub(super) kernel: K,
    pub(super) cache: &'a mut SolverCache,
    pub(super) stability: &'static Stability,
    /// Further slack, which turns the stability cutoff off without a test in each node.
    extra_slack: i32,
    pub nodes: u64,
}

impl<'a, K: Kernel> Solver<'a, K> {
    pub(crate) fn new(kernel: K, cache: &'a mut SolverCache, use_stability: bool) -> Self {
        let extra_slack = if use_stability { 0 } else { DISABLING_SLACK };
        Self { kernel, cache, stability: Stability::get(), extra_slack, nodes: 0 }
    }

    /// The exact score of `board`, by tests that walk there from an even `guess`.
    pub(crate) fn solve(&mut self, board: Board, guess: Discs) -> Discs {
        let (mut lower, mut upper, mut latest) = (Discs(-64), Discs(64), guess);
        while lower < upper {
            let threshold = Threshold::above(latest.clamp(lower, upper - Discs(2)));
            latest = self.test(board, threshold);
            *(if threshold.is_beaten_by(latest) { &mut lower } else { &mut upper }) = latest;
        }
        lower
    }

    /// A bound on the score of `board` that shows on which side of `threshold` it lies: a lower
    /// bound if above, an upper bound if below.
    #[inline(always)]
    pub(crate) fn test(&mut self, board: Board, threshold: Threshold) -> Discs {
        accelerate!(self.kernel, move || match board.empties().len() {
            ..=4 => self.test_few(board, threshold),
            5 => self.test_five(board, board.moves(self.kernel), threshold),
            empties if let Some(score) = self.cache.probe(board, empties, threshold) => score,
            _ => self.test_sorted(board, board.moves(self.kernel), threshold),
        })
    }

    /// The answer for a mover who has no move.
    #[inline(never)]
    pub(super) fn test_pass(&mut self, board: Board, threshold: Threshold) -> Discs {
        accelerate!(self.kernel, || {
            if board.pass().moves(self.kernel).is_empty() {
                return board.final_score();
            }
            self.nodes += 1;
            -self.test(board.pass(), -threshold)
        })
    }

    /// The most that the mover can still get, if the opponent's stable discs hold that below
    /// `threshold`.
    #[inline(always)]
    pub(crate) fn stability_cut(
        &self,
        board: Board,
        empties: u32,
        threshold: Threshold,
    ) -> Option<Discs> {
        let needed = (65 - threshold.0.0) >> 1;
        let slack = (STABILITY_SLACK + (3 * empties / 4) as i32).min(needed >> 1);
        if (board.opponent.len() as i32) < needed + slack + self.extra_slack {
            return None;
        }
        let needed = needed.max(0) as u32;
        let stable = accelerate!(self.kernel, || self.stability.at_least(board, needed))?;
        Some(Discs(64 - 2 * stable as i32))
    }
}
