//! From a board to the rows of the network's table that describe it.

use std::sync::LazyLock;

use super::digits::{DigitTable, Digits};
pub(crate) use super::patterns::CORNERS;
use super::patterns::{ACCESS, DISCS};
use crate::board::{Board, SquareSet};

const DISC_LANES: usize = DISCS.placement_count();
const ACCESS_LANES: usize = ACCESS.placement_count();
const CORNER_DISCS: usize = DISCS.corner.placement_count();
const CENTRE_DISCS: usize = DISCS.centre.placement_count();
const CORNER_ACCESS: usize = ACCESS.corner.placement_count();

/// After the pattern states come the rows of three counts: empty squares, and each side's moves.
const COUNTS: usize = 3;
const ROWS_PER_COUNT: usize = 65;
pub(super) const STATES: usize = DISCS.state_count() + ACCESS.state_count();

/// Every corner also reads the count of empty squares, and the centre the counts of moves.
pub(crate) const CORNER_INPUTS: usize = CORNER_DISCS + CORNER_ACCESS + 1;
pub(crate) const CENTRE_INPUTS: usize = CENTRE_DISCS + COUNTS - 1;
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
pub(crate) struct Extractor {
    discs: Box<DigitTable<DISC_LANES>>,
    access: Box<DigitTable<ACCESS_LANES>>,
}

impl Extractor {
    pub(crate) fn get() -> &'static Self {
        static EXTRACTOR: LazyLock<Extractor> = LazyLock::new(|| Extractor {
            discs: DigitTable::new(&DISCS),
            access: DigitTable::new(&ACCESS),
        });
        &EXTRACTOR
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

    /// The features one move after `parent`, from the changed discs alone: the digit of a flipped
    /// disc goes from 1 to 2, and that of the new one from 0 to 2.
    #[inline(always)]
    pub(super) fn child(&self, Parent(before): &Parent, board: Board) -> Features {
        let flipped = self.discs.of(before.board.mover ^ board.mover);
        let placed = self.discs.of_square((before.board.empties() ^ board.empties()).first());
        Features { board, states: before.states + flipped + placed + placed }
    }

    /// All that the network reads, given where the mover and the opponent could play.
    #[inline(always)]
    pub(crate) fn inputs(
        &self,
        features: &Features,
        moves: SquareSet,
        opponent_moves: SquareSet,
    ) -> Inputs {
        let (empties, opposing) = (features.board.empties(), self.access.of(opponent_moves));
        Inputs {
            discs: features.states,
            access: self.access.of(empties) + self.access.of(moves) + opposing + opposing,
            counts: [empties.len() as u16, moves.len() as u16, opponent_moves.len() as u16],
        }
    }
}

/// The state of every input of the network.
pub(crate) struct Inputs {
    discs: Digits<DISC_LANES>,
    access: Digits<ACCESS_LANES>,
    counts: [u16; COUNTS],
}

impl Inputs {
    #[inline(always)]
    pub(super) fn empties(&self) -> u32 {
        self.counts[0].into()
    }

    /// The row that each input of `corner` picks: the count, the disc patterns, the access patterns.
    #[inline(always)]
    pub(crate) fn corner_rows(&self, corner: usize) -> [usize; CORNER_INPUTS] {
        const DISC_ROWS: [usize; CORNER_DISCS] = DISCS.corner_rows(0);
        const ACCESS_ROWS: [usize; CORNER_ACCESS] = ACCESS.corner_rows(DISCS.state_count());
        let mut rows = [STATES + usize::from(self.counts[0]); CORNER_INPUTS];
        fill(&mut rows[1..], DISC_ROWS, &self.discs.0[corner * CORNER_DISCS..]);
        fill(&mut rows[1 + CORNER_DISCS..], ACCESS_ROWS, &self.access.0[corner * CORNER_ACCESS..]);
        rows
    }

    /// The same for the centre: the disc patterns, and then the counts.
    #[inline(always)]
    pub(crate) fn centre_rows(&self) -> [usize; CENTRE_INPUTS] {
        const DISC_ROWS: [usize; CENTRE_DISCS] = DISCS.centre_rows(0);
        const MOVE_ROWS: [usize; 2] = [STATES + ROWS_PER_COUNT, STATES + 2 * ROWS_PER_COUNT];
        let mut rows = [0; CENTRE_INPUTS];
        fill(&mut rows, DISC_ROWS, &self.discs.0[CORNERS * CORNER_DISCS..]);
        fill(&mut rows[CENTRE_DISCS..], MOVE_ROWS, &self.counts[1..]);
        rows
    }
}

/// A short plain range is sure to be unrolled, which turns the first rows into constants.
#[inline(always)]
fn fill<const LANES: usize>(rows: &mut [usize], first_rows: [usize; LANES], states: &[u16]) {
    for lane in 0..LANES {
        rows[lane] = first_rows[lane] + usize::from(states[lane]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;

    #[test]
    fn updated_features_equal_fresh_ones() {
        let extractor = Extractor::get();
        for position in
            (1..60).flat_map(|empties| random_positions(empties.into(), empties).take(5))
        {
            let (board, parent) = (position.board(), extractor.parent(position.board()));
            for child in
                board.moves(Portable).into_iter().map(|square| board.play(Portable, square))
            {
                assert_eq!(extractor.child(&parent, child), extractor.features(child));
            }
        }
    }
}
