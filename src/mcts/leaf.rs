//! What a position at the edge of the tree is worth.

use arrayvec::ArrayVec;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::node::{NewChild, Sample};
use crate::board::{Board, Move};
use crate::choice::named_choices;
use crate::eval::Evaluator;
use crate::kernel::Kernel;
use crate::score::{Discs, Estimate};
use crate::search::Solver;

/// From here a solve costs about as much as the simulations that it makes needless.
const SOLVED_EMPTIES: u32 = 10;
/// The chance of a win is `1 / (1 + exp(-discs / this))`.
const DISCS_PER_LOGIT: f32 = 4.0;
/// A move's prior is in proportion to `exp(discs / this)`.
const PRIOR_TEMPERATURE: f32 = 4.5;

/// How MCTS values a position at the edge of its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaf {
    /// Random moves to the end of the game.
    Playout,
    /// The learned evaluation, and the exact solver near the end.
    Eval,
}
named_choices!(Leaf { Playout => "playout", Eval => "eval" });

/// For the mover.
pub(super) enum LeafValue {
    Proven(Discs),
    Sampled(Sample),
}

pub(super) struct LeafEvaluator<'a, K> {
    pub kernel: K,
    pub leaf: Leaf,
    pub evaluator: Evaluator<'a>,
    pub solver: Solver<'a, K>,
    pub rng: Pcg64Mcg,
}

impl<K: Kernel> LeafEvaluator<'_, K> {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, board: Board) -> LeafValue {
        if board.moves(self.kernel).is_empty() && board.pass().moves(self.kernel).is_empty() {
            return LeafValue::Proven(board.final_score());
        }
        match self.leaf {
            Leaf::Playout => LeafValue::Sampled(Sample::of_result(self.playout(board))),
            Leaf::Eval => {
                let estimate = self.evaluator.evaluate(self.kernel, board);
                if self.solves(board) {
                    LeafValue::Proven(self.solver.solve(board, estimate.result_at_most()))
                } else {
                    LeafValue::Sampled(Sample::of_estimate(estimate, win_chance(estimate)))
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn solves(&self, board: Board) -> bool {
        self.leaf == Leaf::Eval && board.empties().len() <= SOLVED_EMPTIES
    }

    /// Gives each move on `board` the reward that the evaluation expects, and a prior by softmax.
    #[inline(always)]
    pub(super) fn set_priors(&self, board: Board, candidates: &mut [NewChild]) {
        let parent = self.evaluator.parent(board);
        let mut scores = ArrayVec::<Estimate, 64>::new();
        for candidate in candidates.iter() {
            scores.push(match candidate.choice {
                Move::Place(square) => {
                    let child = board.play(self.kernel, square);
                    -self.evaluator.assess_child(self.kernel, &parent, child).estimate
                }
                Move::Pass => self.evaluator.evaluate(self.kernel, board),
            });
        }
        let (best, mut total) = (scores.iter().copied().max().unwrap_or_default(), 0.0);
        for (candidate, score) in candidates.iter_mut().zip(scores) {
            candidate.expected = win_chance(score);
            candidate.prior = ((score - best).as_discs() as f32 / PRIOR_TEMPERATURE).exp();
            total += candidate.prior;
        }
        candidates.iter_mut().for_each(|candidate| candidate.prior /= total);
    }

    #[inline(always)]
    fn playout(&mut self, mut board: Board) -> Discs {
        let (mut sign, mut passed) = (1, false);
        loop {
            let moves = board.moves(self.kernel);
            if moves.is_empty() && passed {
                return Discs(sign * board.final_score().0);
            }
            passed = moves.is_empty();
            let pick = (u64::from(self.rng.next_u32()) * u64::from(moves.len())) >> 32;
            board = match moves.nth(pick as u32) {
                Some(square) => board.play(self.kernel, square),
                None => board.pass(),
            };
            sign = -sign;
        }
    }
}

#[inline(always)]
fn win_chance(estimate: Estimate) -> f32 {
    1.0 / (1.0 + (-estimate.as_discs() as f32 / DISCS_PER_LOGIT).exp())
}
