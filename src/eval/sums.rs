//! Adding up the rows that a board picks.
//!
//! Most lanes of a row are far below the largest byte. So a few rows at a time are added as bytes,
//! which takes a third of the instructions, and only those sums are widened. A byte saturates now
//! and then, mostly on lopsided boards.
//!
//! Saturating sums depend on their order. So each group holds rows that a symmetry of the board
//! leaves in place, or exchanges with those of another group, and the evaluation stays symmetric.

use bytemuck::Zeroable;

use super::features::{CENTRE_INPUTS, CORNER_INPUTS, CORNERS, Inputs, ROWS};
use crate::kernel::layers::{Lanes, PackedRow, Terms, WIDTH};
use crate::kernel::{Kernel, accelerate};

/// With room for any 16-bit state after the last row, no lookup needs a bounds check. The spare
/// rows are never touched, and so take no memory.
pub(super) const ROW_SPACE: usize = ROWS + (1 << u16::BITS);

/// Places among a corner's inputs: those on one side of its diagonal, and their mirror images;
const SIDES: [[usize; 6]; 2] = [[1, 4, 6, 9, 16, 19], [2, 5, 7, 10, 17, 20]];
/// and those that are their own mirror images.
const MIDDLE: ([usize; 4], [usize; 5]) = ([3, 11, 13, 18], [0, 8, 12, 14, 15]);

/// How the rows of some weights are to be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addition {
    InBytes,
    /// Nothing saturates. Weights before format version 5 were made for this.
    InWords,
}

/// The table of rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub table: &'a [PackedRow; ROW_SPACE],
    pub addition: Addition,
}

impl Rows<'_> {
    /// What `head` makes of the terms of `inputs`. Were they returned, they would be copied.
    #[inline(always)]
    pub(super) fn read<T>(
        self,
        kernel: impl Kernel,
        inputs: &Inputs,
        head: impl FnOnce(&Terms) -> T,
    ) -> T {
        // Reading the states back from memory is faster than picking them out of registers.
        let inputs = std::hint::black_box(inputs);
        match self.addition {
            Addition::InBytes => head(&self.terms_in_bytes(kernel, inputs)),
            Addition::InWords => head(&self.terms_in_words(kernel, inputs)),
        }
    }

    #[inline(always)]
    fn terms_in_bytes(self, kernel: impl Kernel, inputs: &Inputs) -> Terms {
        let corners = [
            self.corner(kernel, inputs.corner_rows(0)),
            self.corner(kernel, inputs.corner_rows(1)),
            self.corner(kernel, inputs.corner_rows(2)),
            self.corner(kernel, inputs.corner_rows(3)),
        ];
        terms_of(kernel, corners, self.centre(kernel, inputs.centre_rows()))
    }

    #[inline(always)]
    fn corner(self, kernel: impl Kernel, rows: [usize; CORNER_INPUTS]) -> Lanes {
        let (left, right) =
            (self.group(kernel, &rows, SIDES[0]), self.group(kernel, &rows, SIDES[1]));
        let (first, second) =
            (self.group(kernel, &rows, MIDDLE.0), self.group(kernel, &rows, MIDDLE.1));
        kernel.add_lanes(kernel.widen_sum(left, right), kernel.widen_sum(first, second))
    }

    /// Each pattern has four placements, of which the first two and the last two lie opposite.
    #[inline(always)]
    fn centre(self, kernel: impl Kernel, rows: [usize; CENTRE_INPUTS]) -> Lanes {
        let mut groups = [PackedRow::zeroed(); 2];
        for (pattern, group) in groups.iter_mut().enumerate() {
            let across = self.group(kernel, &rows, [4 * pattern, 4 * pattern + 1]);
            let down = self.group(kernel, &rows, [4 * pattern + 2, 4 * pattern + 3]);
            let count = self.table[rows[CENTRE_INPUTS - 2 + pattern]];
            *group = kernel.add_rows(kernel.add_rows(across, down), count);
        }
        kernel.widen_sum(groups[0], groups[1])
    }

    #[inline(always)]
    fn group<const N: usize>(
        self,
        kernel: impl Kernel,
        rows: &[usize],
        places: [usize; N],
    ) -> PackedRow {
        let mut sum = self.table[rows[places[0]]];
        for next in 1..N {
            sum = kernel.add_rows(sum, self.table[rows[places[next]]]);
        }
        sum
    }

    #[cold]
    #[inline(never)]
    fn terms_in_words(self, kernel: impl Kernel, inputs: &Inputs) -> Terms {
        accelerate!(kernel, || {
            let mut corners = [[0; WIDTH]; CORNERS];
            for (corner, sums) in corners.iter_mut().enumerate() {
                *sums = self.sum_in_words(kernel, &inputs.corner_rows(corner));
            }
            terms_of(kernel, corners, self.sum_in_words(kernel, &inputs.centre_rows()))
        })
    }

    #[inline(always)]
    fn sum_in_words(self, kernel: impl Kernel, rows: &[usize]) -> Lanes {
        let mut sums = [0; WIDTH];
        for &row in rows {
            sums = kernel.add_lanes(sums, kernel.widen_sum(self.table[row], PackedRow::zeroed()));
        }
        sums
    }
}

#[inline(always)]
fn terms_of(kernel: impl Kernel, corners: [Lanes; CORNERS], centre: Lanes) -> Terms {
    let (mut sums, mut corner_squares) = (centre, [0; WIDTH]);
    for own in corners {
        corner_squares = kernel.add_squares(corner_squares, own);
        sums = kernel.add_lanes(sums, own);
    }
    Terms { sums, squares: kernel.add_squares([0; WIDTH], sums), corner_squares }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::board::samples::random_positions;
    use crate::board::{Board, Symmetry};
    use crate::eval::Weights;
    use crate::eval::calibration::Calibration;
    use crate::eval::folding::Folding;
    use crate::kernel::Portable;

    /// The terms of boards under random rows whose lanes go up to `most`.
    fn random_terms(most: i8, addition: Addition) -> impl Fn(Board) -> Option<[i16; 3 * WIDTH]> {
        let (folding, mut rng) = (Folding::new(), Pcg64Mcg::seed_from_u64(1));
        let row = |_| std::array::from_fn(|_| rng.random_range(-most..=most));
        let rows = Vec::from_iter((0..folding.count).map(row));
        let mut weights =
            Weights::new(&folding, &rows, bytemuck::zeroed_box(), Calibration::blank()).unwrap();
        weights.addition = addition;
        move |board| weights.evaluator().terms_of(Portable, board).map(bytemuck::cast)
    }

    fn boards() -> impl Iterator<Item = Board> {
        (1..60).flat_map(|empties| random_positions(1, empties).take(2)).map(|it| it.board())
    }

    #[test]
    fn small_rows_add_up_in_bytes_as_in_words() {
        let [bytes, words] = [Addition::InBytes, Addition::InWords].map(|it| random_terms(21, it));
        assert!(boards().all(|board| bytes(board) == words(board)));
    }

    #[test]
    fn sums_that_saturate_are_symmetric_too() {
        let [bytes, words] = [Addition::InBytes, Addition::InWords].map(|it| random_terms(99, it));
        assert!(boards().any(|board| bytes(board) != words(board)));
        for board in boards() {
            assert!(Symmetry::all().all(|symmetry| bytes(symmetry.board(board)) == bytes(board)));
        }
    }
}
