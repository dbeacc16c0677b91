//! The board's lines as masks.
//!
//! ```text
//!      a  b  c  d  e  f  g  h
//!  1   0  1  2  3  4  5  6  7       -9 -8 -7
//!  2   8  9 10 11 12 13 14 15       -1  * +1
//!     ..                            +7 +8 +9
//!  8  56 57 58 59 60 61 62 63
//! ```
//!
//! Four axes cross on each square, and each leaves it as two rays. The ray that goes *up* does so in
//! bit numbers, which is to the right or toward row 8. The other goes *down*.

/// One mask for each axis, in the order of [`STEPS`].
pub(crate) type ByAxis = [u64; 4];

/// How far apart the bits of neighbours are along a row, a column and the two diagonals.
pub(crate) const STEPS: [u32; 4] = [1, 8, 9, 7];

/// The squares with a neighbour on both sides. A disc can be flipped along an axis only there.
///
/// ```text
///       row              column          each diagonal
///  . x x x x x x .   . . . . . . . .   . . . . . . . .
///  . x x x x x x .   x x x x x x x x   . x x x x x x .
///  :             :   :             :   :             :
///  . x x x x x x .   x x x x x x x x   . x x x x x x .
///  . x x x x x x .   . . . . . . . .   . . . . . . . .
/// ```
pub(crate) const INSIDE: ByAxis = {
    let (columns, rows) = (0x7e7e_7e7e_7e7e_7e7e, 0x00ff_ffff_ffff_ff00);
    [columns, rows, columns & rows, columns & rows]
};

/// The squares in sight of one square, which is not among them.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Rays {
    pub up: ByAxis,
    pub down: ByAxis,
}

pub(crate) static RAYS: [Rays; 64] = {
    /// The steps in columns and rows.
    const HEADINGS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (columns, rows) = HEADINGS[axis];
        rays[square].up[axis] = ray(square, columns, rows);
        rays[square].down[axis] = ray(square, -columns, -rows);
        index += 1;
    }
    rays
};

const fn ray(square: usize, columns: i32, rows: i32) -> u64 {
    let (column, row) = (square as i32 % 8 + columns, square as i32 / 8 + rows);
    if column < 0 || column > 7 || row < 0 || row > 7 {
        return 0;
    }
    let next = (8 * row + column) as usize;
    1 << next | ray(next, columns, rows)
}
