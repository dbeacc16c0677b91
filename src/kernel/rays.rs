//! The eight rays that leave each square.

/// How far a bit moves for one step along each axis: row, column and the two diagonals.
pub(super) const STEPS: [u32; 4] = [1, 8, 7, 9];

/// A run of discs that ends on an outer column cannot be outflanked sideways. Masking those
/// columns out also keeps shifts from wrapping round the board.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// For each axis, the squares where a disc can be outflanked along it.
pub(super) const TURNABLE: [u64; 4] = [INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS];

/// One square's rays, in the order of [`STEPS`]. They fill one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Toward higher bits.
    pub up: [u64; 4],
    /// Toward lower bits.
    pub down: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] = {
    const COLUMN_AND_ROW_STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
    let mut table = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        let (right, below) = COLUMN_AND_ROW_STEPS[axis];
        table[square].up[axis] = ray(square as i32, right, below);
        table[square].down[axis] = ray(square as i32, -right, -below);
        index += 1;
    }
    table
};

const fn ray(square: i32, right: i32, below: i32) -> u64 {
    let (mut column, mut row) = (square % 8 + right, square / 8 + below);
    let mut mask = 0;
    while 0 <= column && column < 8 && 0 <= row && row < 8 {
        mask |= 1 << (8 * row + column);
        column += right;
        row += below;
    }
    mask
}
