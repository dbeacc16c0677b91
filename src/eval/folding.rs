//! Which rows of the network's table repeat others. Training and the weights file keep one of
//! each kind.
//!
//! Mirror images have equal rows. A state as the other player sees it has the same row with its
//! halves exchanged, so each position teaches twice as much, and the file is half as large.

use bytemuck::{Pod, Zeroable};

use super::features::{ROWS, STATES};
use super::patterns::{Shape, Twins, shapes};
use crate::kernel::layers::{Row, WIDTH};
use crate::platform::memory::{Block, HUGE_PAGE};

/// Where a row comes from: twice the number of its kind, plus 1 if its halves are exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Source(u32);

impl Source {
    /// Of a row of zeros that no file holds.
    pub(super) const NOWHERE: Self = Self(u32::MAX);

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
    /// It fills a huge page. Faulting in small ones would take a tenth of the program's start-up.
    sources: Block<Source>,
    rows: usize,
    /// Of the kinds.
    pub count: usize,
}

impl Folding {
    pub(crate) fn new() -> Self {
        Self::of(&Vec::from_iter(shapes()))
    }

    /// For a table that has the rows of `shapes`, and then those of the counts.
    pub(super) fn of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Self {
        let mut folding = Self::of_sources([], 0);
        for shape in shapes {
            shape.for_each_twins(folding.rows, |twins| folding.add(twins));
        }
        for row in (folding.rows..).take(ROWS - STATES) {
            folding.add(Twins { mirrored: row, reversed: row });
        }
        folding
    }

    /// With `count` kinds.
    pub(super) fn of_sources(sources: impl IntoIterator<Item = Source>, count: usize) -> Self {
        let room = ROWS.next_multiple_of(HUGE_PAGE / size_of::<Source>());
        let block = Block::zeroed(room).expect("there is memory for one page");
        let mut folding = Self { sources: block, rows: 0, count };
        sources.into_iter().for_each(|source| folding.push(source));
        folding
    }

    /// One for each row. Kinds are numbered in order of first appearance.
    #[inline(always)]
    pub(crate) fn sources(&self) -> &[Source] {
        &self.sources[..self.rows]
    }

    #[inline(always)]
    fn add(&mut self, Twins { mirrored, reversed }: Twins) {
        let earlier = |row: usize| self.sources().get(row).copied();
        let known = earlier(mirrored).or(earlier(reversed).map(Source::exchanged));
        self.push(known.unwrap_or(Source(2 * self.count as u32)));
        self.count += usize::from(known.is_none());
    }

    #[inline(always)]
    fn push(&mut self, source: Source) {
        self.sources[self.rows] = source;
        self.rows += 1;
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
            let rows = (0..CORNERS).flat_map(|corner| inputs.corner_rows(corner));
            Vec::from_iter(rows.map(|row| folding.sources()[row]))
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
