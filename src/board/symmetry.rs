use super::{Board, Square, SquareSet};

/// One of the eight ways to rotate or mirror the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The identity comes first.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    pub(crate) fn square(self, square: Square) -> Square {
        Square::from_index(self.set(square.set()).0.trailing_zeros() as usize)
    }

    pub(crate) fn board(self, board: Board) -> Board {
        Board { mover: self.set(board.mover), opponent: self.set(board.opponent) }
    }

    /// The one board that stands for all eight images of `board`.
    pub(crate) fn canonical(board: Board) -> Board {
        Self::all().map(|symmetry| symmetry.board(board)).fold(board, Board::min)
    }

    fn set(self, SquareSet(mut bits): SquareSet) -> SquareSet {
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            bits = bits.swap_bytes();
        }
        if self.0 & 4 != 0 {
            bits = transpose(bits);
        }
        SquareSet(bits)
    }
}

/// Swaps the off-diagonal quarters of each 2x2 block, then of each 4x4 block, then of the board.
fn transpose(mut bits: u64) -> u64 {
    for (distance, quarters) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differing = (bits ^ bits >> distance) & quarters;
        bits ^= differing | differing << distance;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_off_the_diagonals_has_eight_images() {
        let b1 = Square::from_name(b"b1").unwrap();
        let mut images: Vec<_> = Symmetry::all().map(|s| s.square(b1).to_string()).collect();
        images.sort();
        assert_eq!(images, ["a2", "a7", "b1", "b8", "g1", "g8", "h2", "h7"]);
    }
}
