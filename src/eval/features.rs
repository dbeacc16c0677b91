//! From a board to the rows of the network's table that describe it.

use std::sync::LazyLock;

use super::digits::{DigitTable, Digits};
use super::patterns::{ACCESS, DISCS};
use crate::board::{Board, SquareSet};

const DISC_INPUTS: usize = DISCS.placement_count();
const ACCESS_INPUTS: usize = ACCESS.placement_count();
/// The disc patterns' placements, rounded up to whole vectors.
const DISC_LANES: usize = DISC_INPUTS.next_multiple_of(16);

/// After the pattern states come the rows of three counts: empty squares, and each side's moves.
const COUNTS: usize = 3;
const ROWS_PER_COUNT: usize = 65;
const STATES: usize = DISCS.state_count() + ACCESS.state_count();

pub(crate) const INPUTS: usize = DISC_INPUTS + ACCESS_INPUTS + COUNTS;
pub(crate) const ROWS: usize = STATES + COUNTS * ROWS_PER_COUNT;

/// A board with the state of every disc pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Features {
    pub(super) board: Board,
    states: Digits<DISC_LANES>,
}

/// What the features of a board's children have in common: the states as the opponent sees them.
#[derive(Clone, Copy)]
pub(crate) struct Parent(Features);

/// Finds the features of boards.
pub(crate) struct Reader {
    discs: Box<DigitTable<DISC_LANES>>,
    access: Box<DigitTable<ACCESS_INPUTS>>,
}

impl Reader {
    pub(crate) fn get() -> &'static Self {
        static READER: LazyLock<Reader> = LazyLock::new(|| Reader {
            discs: DigitTable::new(&DISCS),
            access: DigitTable::new(&ACCESS),
        });
        &READER
    }

    #[inline(always)]
    pub(crate) fn features(&self, board: Board) -> Features {
        let opposing = self.discs.of(board.opponent);
        Features { board, states: self.discs.of(board.mover) + opposing + opposing }
    }

    #[inline(always)]
    pub(super) fn parent(&self, board: Board) -> Parent {
        Parent(self.features(board.pass()))
    }

    /// The features one move after `parent`, from the changed discs alone: the digit of a turned
    /// disc goes from 1 to 2, and that of the new one from 0 to 2.
    #[inline(always)]
    pub(super) fn child(&self, Parent(before): &Parent, board: Board) -> Features {
        let turned = self.discs.of(before.board.mover ^ board.mover);
        let placed = self.discs.of_square((before.board.empties() ^ board.empties()).first());
        Features { board, states: before.states + turned + placed + placed }
    }

    /// All that the network reads, given where the mover and the opponent could play.
    #[inline(always)]
    pub(crate) fn inputs(
        &self,
        features: &Features,
        moves: SquareSet,
        threats: SquareSet,
    ) -> Inputs {
        let (empties, threatened) = (features.board.empties(), self.access.of(threats));
        Inputs {
            discs: features.states,
            access: self.access.of(empties) + self.access.of(moves) + threatened + threatened,
            counts: [empties.len() as u16, moves.len() as u16, threats.len() as u16],
        }
    }
}

/// The state of every input of the network.
pub(crate) struct Inputs {
    discs: Digits<DISC_LANES>,
    access: Digits<ACCESS_INPUTS>,
    counts: [u16; COUNTS],
}

impl Inputs {
    #[inline(always)]
    pub(super) fn empties(&self) -> u32 {
        self.counts[0].into()
    }

    /// Calls `visit` with the row that each input picks.
    #[expect(clippy::needless_range_loop, reason = "plain ranges are sure to be unrolled")]
    #[inline(always)]
    pub(crate) fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        const DISC_ROWS: [usize; DISC_INPUTS] = DISCS.first_rows(0);
        const ACCESS_ROWS: [usize; ACCESS_INPUTS] = ACCESS.first_rows(DISCS.state_count());
        const HALF: usize = DISC_INPUTS / 2;
        // Only short loops are unrolled, which turns the first rows into constants.
        for lane in 0..HALF {
            visit(DISC_ROWS[lane] + usize::from(self.discs.0[lane]));
        }
        for lane in HALF..DISC_INPUTS {
            visit(DISC_ROWS[lane] + usize::from(self.discs.0[lane]));
        }
        for lane in 0..ACCESS_INPUTS {
            visit(ACCESS_ROWS[lane] + usize::from(self.access.0[lane]));
        }
        for lane in 0..COUNTS {
            visit(STATES + lane * ROWS_PER_COUNT + usize::from(self.counts[lane]));
        }
    }
}

/// Which rows must be equal by symmetry. Training and the weights file keep one of each kind.
pub(crate) struct Folding {
    /// For each row, the number of its kind. Kinds are numbered in order of first appearance.
    pub kinds: Vec<u32>,
    pub count: usize,
}

impl Folding {
    pub(crate) fn new() -> Self {
        let mut twins = Vec::with_capacity(ROWS);
        DISCS.add_twin_rows(&mut twins);
        ACCESS.add_twin_rows(&mut twins);
        twins.extend(STATES as u32..ROWS as u32);

        let mut folding = Self { kinds: Vec::with_capacity(ROWS), count: 0 };
        for twin in twins {
            let known = folding.kinds.get(twin as usize).copied();
            folding.kinds.push(known.unwrap_or(folding.count as u32));
            folding.count += usize::from(known.is_none());
        }
        folding
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;

    #[test]
    fn updated_features_equal_fresh_ones() {
        let reader = Reader::get();
        for position in
            (1..60).flat_map(|empties| random_positions(empties.into(), empties).take(5))
        {
            let (board, parent) = (position.board(), reader.parent(position.board()));
            for child in
                board.moves(Portable).into_iter().map(|square| board.play(Portable, square))
            {
                assert_eq!(reader.child(&parent, child), reader.features(child));
            }
        }
    }
}
