//! The shape of the evaluation's layers, as the kernels read them.

use bytemuck::{Pod, Zeroable};

/// The lanes of a row.
pub(crate) const WIDTH: usize = 64;
pub(crate) const HIDDEN: usize = 16;

pub(crate) type Row = [i8; WIDTH];
pub(crate) type Lanes = [i16; WIDTH];

/// A [`Row`] in the order that is quickest to widen. Vector instructions do that to the lower or to
/// the upper half of each 16 bytes, so those hold eight lanes of the row's first half, and eight of
/// its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct PackedRow(pub [[Eight; 2]; WIDTH / 16]);

type Eight = [i8; 8];
pub(crate) type HalfRow = [Eight; WIDTH / 16];

impl PackedRow {
    #[inline(always)]
    pub(crate) fn of_halves(first: &HalfRow, second: &HalfRow) -> Self {
        Self(std::array::from_fn(|block| [first[block], second[block]]))
    }

    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        let [[a, e], [b, f], [c, g], [d, h]] = self.0;
        bytemuck::cast([a, b, c, d, e, f, g, h])
    }
}

/// What a head reads of a board, or its weights for that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Terms {
    /// Of all the rows.
    pub sums: Lanes,
    /// Of those sums.
    pub squares: Lanes,
    /// The squares of each corner's own sums, added up.
    pub corner_squares: Lanes,
}

/// What is squared is the positive part of a sum, cut off here. The square loses this many bits.
pub(crate) const LARGEST_INPUT: i16 = 2047;
pub(crate) const SQUARE_SHIFT: i32 = 7;

/// A vector multiplication that rounds loses 15 bits, so each factor is raised by this many.
pub(super) const BEFORE_SQUARING: i32 = (15 - SQUARE_SHIFT) / 2;

/// Hidden sums lose this many bits before they meet the output weights.
pub(crate) const HIDDEN_SHIFT: i32 = 10;

/// A weight for each term, and one hidden layer on the corners' squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    /// By pair of squares, then by unit: the order in which a multiply-add instruction wants them.
    pub hidden_weights: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_biases: [i32; HIDDEN],
    pub output_weights: [i32; HIDDEN],
    pub direct_weights: Terms,
    pub output_bias: i32,
    pub padding: [i32; 15],
}
