//! Which rows of the network's table repeat others. Training and the weights file keep one of
//! each kind.
//!
//! Mirror images have equal rows. A state as the other player sees it has the same row with its
//! halves exchanged, so each position teaches twice as much, and the file is half as large.

use bytemuck::{Pod, Zeroable};

use super::features::{ROWS, STATES};
use super::patterns::{ACCESS, DISCS, Twins};
use crate::kernel::layers::{Row, WIDTH};

/// Where a row comes from: twice the number of its kind, plus 1 if its halves are exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Source(u32);

impl Source {
    #[inline(always)]
    pub(crate) fn kind(self) -> usize {
        self.0 as usize / 2
    }

    /// Which half of the kind's row is the first of this row, and which the second.
    #[inline(always)]
    pub(crate) fn halves(self) -> [usize; 2] {
        let first = self.0 as usize % 2;
        [first, 1 - first]
    }

    fn exchanged(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Turns the kind's row into this one, and this one back into the kind's.
    pub(super) fn arrange(self, row: Row) -> Row {
        let halves: [[i8; WIDTH / 2]; 2] = bytemuck::cast(row);
        bytemuck::cast(self.halves().map(|half| halves[half]))
    }
}

pub(crate) struct Folding {
    /// One for each row. Kinds are numbered in order of first appearance.
    pub sources: Vec<Source>,
    pub count: usize,
}

impl Folding {
    pub(crate) fn new() -> Self {
        let (mut sources, mut count) = (Vec::<Source>::with_capacity(ROWS), 0);
        let mut add = |Twins { mirrored, reversed }| {
            let earlier = |row: usize| sources.get(row).copied();
            let known = earlier(mirrored).or(earlier(reversed).map(Source::exchanged));
            sources.push(known.unwrap_or(Source(2 * count)));
            count += u32::from(known.is_none());
        };
        DISCS.for_each_twins(0, &mut add);
        ACCESS.for_each_twins(DISCS.state_count(), &mut add);
        (STATES..ROWS).for_each(|row| add(Twins { mirrored: row, reversed: row }));
        Self { sources, count: count as usize }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::board::samples::random_positions;
    use crate::eval::features::{CORNERS, Extractor};
    use crate::kernel::Portable;

    #[test]
    fn the_other_player_reads_the_same_rows_with_their_halves_exchanged() {
        let (folding, extractor) = (Folding::new(), Extractor::get());
        let sources = |board: Board| {
            let [moves, threats] = [board, board.pass()].map(|board| board.moves(Portable));
            let inputs = extractor.inputs(&extractor.features(board), moves, threats);
            let mut sources = Vec::new();
            for corner in 0..CORNERS {
                inputs.for_each_corner_row(corner, |row| sources.push(folding.sources[row]));
            }
            sources
        };
        for position in random_positions(1, 12).take(50) {
            let (own, other) = (sources(position.board()), sources(position.board().pass()));
            let pairs = own.iter().zip(&other);
            assert!(pairs.clone().all(|(own, other)| own.kind() == other.kind()));
            // A state that looks the same to both has nothing to exchange.
            assert!(
                pairs.filter(|(own, other)| own.exchanged() == **other).count() > own.len() / 2
            );
        }
    }
}
