//! The network, in integers: an NNUE whose inputs are the states of patterns.
//!
//! Each input picks a row of 64 bytes. The rows of each corner are added up and squared on their
//! own, so that patterns that lie together can act together. The head for the stage of the game
//! turns that, and the sum of all rows, into a score.

use super::features::{Extractor, Features, Inputs, Parent};
use super::sums::Rows;
use super::uncertainty::{Uncertainty, UncertaintyHead};
use crate::board::Board;
use crate::kernel::layers::Head;
use crate::kernel::{Kernel, accelerate};
use crate::score::Estimate;

/// The output is an [`Estimate`] with this many more bits.
pub(crate) const OUTPUT_SHIFT: i32 = 10;

/// Who gets the last move matters, so each span of the game has a head for odd and for even.
const EMPTIES_PER_SPAN: u32 = 6;
pub(crate) const SPANS: usize = 9;
pub(crate) const HEADS: usize = 2 * SPANS;

#[inline(always)]
pub(crate) fn span_index(empties: u32) -> usize {
    ((empties.saturating_sub(1) / EMPTIES_PER_SPAN) as usize).min(SPANS - 1)
}

#[inline(always)]
pub(crate) fn head_index(empties: u32) -> usize {
    2 * span_index(empties) + empties as usize % 2
}

/// All that the network says about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Assessment {
    pub estimate: Estimate,
    pub uncertainty: Uncertainty,
}

impl Assessment {
    pub(super) fn of_finished_game(board: Board) -> Self {
        Self { estimate: board.final_score().into(), uncertainty: Uncertainty::LEAST }
    }
}

/// A view of the weights that is cheap to copy and to call.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) heads: &'a [Head; HEADS],
    pub(super) uncertainty_heads: &'a [UncertaintyHead; SPANS],
    pub(super) extractor: &'static Extractor,
}

impl Evaluator<'_> {
    /// The score of `board` for its mover. It is exact if the game is over, and a forced pass is
    /// played first.
    #[inline(always)]
    pub(crate) fn evaluate(&self, kernel: impl Kernel, board: Board) -> Estimate {
        self.assess(kernel, board).estimate
    }

    /// That score, and how far to trust it.
    #[inline(always)]
    pub(crate) fn assess(&self, kernel: impl Kernel, board: Board) -> Assessment {
        accelerate!(kernel, || match self.inputs(kernel, &self.extractor.features(board)) {
            Some(inputs) => self.infer(kernel, &inputs),
            None => self.assess_without_moves(kernel, board),
        })
    }

    /// What the heads read of `board`; none if the mover has no move.
    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn terms_of(
        &self,
        kernel: impl Kernel,
        board: Board,
    ) -> Option<crate::kernel::layers::Terms> {
        let inputs = self.inputs(kernel, &self.extractor.features(board))?;
        Some(self.rows.read(kernel, &inputs, |terms| *terms))
    }

    /// What the evaluations of the children of `board` have in common.
    #[inline(always)]
    pub(crate) fn parent(&self, board: Board) -> Parent {
        self.extractor.parent(board)
    }

    /// Like [`assess`](Self::assess) for a `board` one move after `parent`, but cheaper.
    #[inline(always)]
    pub(crate) fn assess_child(
        &self,
        kernel: impl Kernel,
        parent: &Parent,
        board: Board,
    ) -> Assessment {
        match self.inputs(kernel, &self.extractor.child(parent, board)) {
            Some(inputs) => self.infer(kernel, &inputs),
            None => self.assess_without_moves(kernel, board),
        }
    }

    /// None if the mover has no move.
    #[inline(always)]
    fn inputs(&self, kernel: impl Kernel, features: &Features) -> Option<Inputs> {
        let board = features.board;
        let (moves, opponent_moves) = (board.moves(kernel), board.pass().moves(kernel));
        if moves.is_empty() {
            return None;
        }
        Some(self.extractor.inputs(features, moves, opponent_moves))
    }

    #[cold]
    #[inline(never)]
    fn assess_without_moves(&self, kernel: impl Kernel, board: Board) -> Assessment {
        if board.pass().moves(kernel).is_empty() {
            return Assessment::of_finished_game(board);
        }
        let passed = self.assess(kernel, board.pass());
        Assessment { estimate: -passed.estimate, ..passed }
    }

    #[inline(always)]
    fn infer(&self, kernel: impl Kernel, inputs: &Inputs) -> Assessment {
        let head = head_index(inputs.empties());
        // A real wipe-out must outrank any guess.
        let limit = Estimate::MAX.0 - 1;
        self.rows.read(
            kernel,
            inputs,
            #[inline(always)]
            |terms| {
                let output = kernel.apply(&self.heads[head], terms);
                Assessment {
                    estimate: Estimate((output >> OUTPUT_SHIFT).clamp(-limit, limit)),
                    uncertainty: self.uncertainty_heads[head / 2].read(kernel, terms),
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Assessment;
    use crate::board::samples::random_positions;
    use crate::board::{Board, Symmetry};
    use crate::eval::Weights;
    use crate::kernel::{AnyKernel, Kernel, KernelTask, Portable};

    struct Evaluate(Board);

    impl KernelTask for Evaluate {
        type Output = Assessment;

        fn run<K: Kernel>(self, kernel: K) -> Assessment {
            Weights::embedded().evaluator().assess(kernel, self.0)
        }
    }

    #[test]
    fn all_eight_symmetries_have_one_evaluation_on_every_kernel() {
        let mut distinct = std::collections::BTreeSet::new();
        for position in
            (1..60).flat_map(|empties| random_positions(empties.into(), empties).take(5))
        {
            let expected = Evaluate(position.board()).run(Portable);
            for image in Symmetry::all().map(|symmetry| symmetry.board(position.board())) {
                assert!(
                    AnyKernel::available().all(|kernel| kernel.run(Evaluate(image)) == expected)
                );
            }
            distinct.insert(expected.estimate);
        }
        assert!(distinct.len() > 200, "the evaluation hardly varies");
    }
}
