//! The shape of the evaluation's layers, as the kernels read them.

use bytemuck::{Pod, Zeroable};

/// The lanes of a row.
pub(crate) const WIDTH: usize = 64;
pub(crate) const HIDDEN: usize = 16;

pub(crate) type Row = [i8; WIDTH];
pub(crate) type Lanes = [i16; WIDTH];

/// A [`Row`] in the form that is quickest to add up. Widening bytes takes a shuffle, of which a CPU
/// does one a cycle. So each word holds a lane of the second half in its high byte, and the lane
/// of the first half, made unsigned, in its low byte:
///
/// ```text
///   word = 256 * high + low + 128        sum of highs = sum of (word >> 8)
///                                        sum of lows  = sum of words - 256 * sum of highs - 128 * rows
/// ```
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct PackedRow(pub [i16; WIDTH / 2]);

/// While rows are added: the sums of their words, then the sums of their high bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PackedSums(pub [[i16; WIDTH / 2]; 2]);

impl PackedRow {
    const LOW_OFFSET: i16 = 128;

    #[cfg(test)]
    pub(crate) fn new(row: Row) -> Self {
        let [lows, highs]: &[[i8; WIDTH / 2]; 2] = bytemuck::cast_ref(&row);
        Self::of_halves(lows, highs)
    }

    /// Inlined into a loop over rows, this is not vectorised, and start-up takes longer.
    #[inline(never)]
    pub(crate) fn of_halves(lows: &[i8; WIDTH / 2], highs: &[i8; WIDTH / 2]) -> Self {
        let mut words = [0; WIDTH / 2];
        for lane in 0..WIDTH / 2 {
            words[lane] =
                i16::from(highs[lane]) << u8::BITS | (i16::from(lows[lane]) + Self::LOW_OFFSET);
        }
        Self(words)
    }

    pub(crate) fn row(self) -> Row {
        let lows = self.0.map(|word| word.wrapping_sub(Self::LOW_OFFSET) as i8);
        bytemuck::cast([lows, self.0.map(|word| (word >> u8::BITS) as i8)])
    }
}

impl PackedSums {
    /// The sums to start from, if `count` rows are to be added.
    pub(crate) const fn before(count: usize) -> Self {
        Self([[-PackedRow::LOW_OFFSET * count as i16; WIDTH / 2], [0; WIDTH / 2]])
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
