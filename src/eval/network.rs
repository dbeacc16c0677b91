//! The network, in integers.
//!
//! Each input picks a row of 32 bytes. The rows are added up, and the head for the stage of the
//! game turns the sums into a score.

use super::features::{DigitTable, Features, ROWS};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::kernel::layers::{Head, WIDTH};
use crate::score::Estimate;

/// A power of two, so that a mask can stand in for a bounds check. The spare rows are never
/// touched, and so take no memory.
pub(super) const ROW_SPACE: usize = ROWS.next_power_of_two();

/// The output is an [`Estimate`] with this many more bits.
pub(crate) const OUTPUT_SHIFT: i32 = 8;

/// Who gets the last move matters, so each span of the game has a head for odd and for even.
const EMPTIES_PER_SPAN: u32 = 6;
const SPANS: u32 = 9;
pub(crate) const HEADS: usize = 2 * SPANS as usize;

#[inline(always)]
pub(crate) fn head_index(empties: u32) -> usize {
    (2 * (empties.saturating_sub(1) / EMPTIES_PER_SPAN).min(SPANS - 1) + empties % 2) as usize
}

pub(crate) type Row = [i8; WIDTH];

/// A view of the weights that is cheap to copy and to call.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub(super) rows: &'a [Row; ROW_SPACE],
    pub(super) heads: &'a [Head; HEADS],
    pub(super) digits: &'static DigitTable,
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(crate) fn features(&self, board: Board) -> Features {
        Features::new(self.digits, board)
    }

    /// The score of `board` for its mover. It is exact if the game is over, and a forced pass is
    /// played first.
    #[inline(always)]
    pub(crate) fn evaluate(&self, kernel: impl Kernel, board: Board) -> Estimate {
        kernel.accelerate(
            #[inline(always)]
            || self.score(kernel, &self.features(board)),
        )
    }

    /// The same as evaluating the board after a move, but cheaper.
    #[inline(always)]
    pub(crate) fn evaluate_child(
        &self,
        kernel: impl Kernel,
        parent: &Features,
        square: Square,
        flips: SquareSet,
    ) -> Estimate {
        kernel.accelerate(
            #[inline(always)]
            || self.score(kernel, &parent.after(self.digits, square, flips)),
        )
    }

    #[inline(always)]
    fn score(&self, kernel: impl Kernel, features: &Features) -> Estimate {
        let board = features.board;
        let (moves, threats) = (board.moves(kernel), board.pass().moves(kernel));
        if moves.is_empty() {
            return self.score_without_moves(kernel, features, threats);
        }
        self.infer(kernel, features, moves, threats)
    }

    #[cold]
    fn score_without_moves(
        &self,
        kernel: impl Kernel,
        features: &Features,
        threats: SquareSet,
    ) -> Estimate {
        if threats.is_empty() {
            return features.board.final_score().into();
        }
        kernel.accelerate(
            #[inline(always)]
            || -self.infer(kernel, &features.pass(), threats, SquareSet::EMPTY),
        )
    }

    #[inline(always)]
    fn infer(
        &self,
        kernel: impl Kernel,
        features: &Features,
        moves: SquareSet,
        threats: SquareSet,
    ) -> Estimate {
        let mut sums = [0_i16; WIDTH];
        for &row in &features.rows(moves, threats) {
            let row = &self.rows[row as usize % ROW_SPACE];
            for lane in 0..WIDTH {
                sums[lane] = sums[lane].wrapping_add(row[lane].into());
            }
        }

        let head = &self.heads[head_index(features.board.empties().len())];
        let output = kernel.apply(head, &sums);

        // A real wipe-out must outrank any guess.
        let limit = Estimate::MAX.0 - 1;
        Estimate((output >> OUTPUT_SHIFT).clamp(-limit, limit))
    }
}

#[cfg(test)]
mod tests {
    use crate::board::samples::random_positions;
    use crate::board::{Board, Symmetry};
    use crate::eval::Weights;
    use crate::kernel::{AnyKernel, Kernel, KernelTask, Portable};
    use crate::score::Estimate;

    struct Evaluate(Board);

    impl KernelTask for Evaluate {
        type Output = Estimate;

        fn run<K: Kernel>(self, kernel: K) -> Estimate {
            Weights::embedded().evaluator().evaluate(kernel, self.0)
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
            distinct.insert(expected);
        }
        assert!(distinct.len() > 200, "the evaluation hardly varies");
    }
}
