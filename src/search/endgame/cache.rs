//! One thread's own table for the solver.
//!
//! Nine lookups in ten miss, and the evaluation keeps pushing the slots out of the core's cache. So
//! each slot has a tag of one byte in a small array, which turns most misses away at once.
//!
//! The fewer squares are empty, the more boards there are, and the less each is worth. So each count
//! of empty squares has slots of its own, twice as many as the one below.

use bytemuck::Zeroable;

use super::threshold::Threshold;
use crate::board::Board;
use crate::score::Discs;

/// A count of empty squares has 2^(count + `EXTRA_BITS`) slots. All higher counts share the largest part.
const EXTRA_BITS: u32 = 4;
const MOST_BITS: u32 = 14;
const SLOTS: usize = 2 << MOST_BITS;
const VACANT: u8 = 0;

#[derive(Zeroable)]
#[repr(C, align(64))]
struct Slots {
    boards: [[u64; 2]; SLOTS],
    tags: [u8; SLOTS],
    /// The last bound that was found, which is even and exact; plus 1 if it is a lower bound.
    bounds: [i8; SLOTS],
}

pub(crate) struct SolverCache {
    slots: Box<Slots>,
    /// What is stored of a tag: all of it, or nothing to leave every slot vacant.
    tag_mask: u8,
}

impl SolverCache {
    pub(crate) fn new() -> Self {
        Self { slots: bytemuck::zeroed_box(), tag_mask: u8::MAX }
    }

    pub(crate) fn clear(&mut self) {
        self.slots.tags.fill(VACANT);
        self.tag_mask = u8::MAX;
    }

    /// Makes every probe miss until the next [`clear`](Self::clear).
    pub(crate) fn disable(&mut self) {
        self.clear();
        self.tag_mask = VACANT;
    }

    /// A bound that settles `threshold`, if one is known for a `board` with so many `empties`.
    #[inline(always)]
    pub(super) fn probe(&self, board: Board, empties: u32, threshold: Threshold) -> Option<Discs> {
        let (index, tag) = place_of(board, empties);
        if self.slots.tags[index] != tag {
            return None;
        }
        std::hint::cold_path();
        let packed = i32::from(self.slots.bounds[index]);
        let (bound, is_lower) = (Discs(packed & !1), packed & 1 == 1);
        let is_same = self.slots.boards[index] == [board.mover.0, board.opponent.0];
        (is_same && threshold.is_beaten_by(bound) == is_lower).then_some(bound)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, board: Board, empties: u32, threshold: Threshold, score: Discs) {
        let (index, tag) = place_of(board, empties);
        self.slots.tags[index] = tag & self.tag_mask;
        self.slots.boards[index] = [board.mover.0, board.opponent.0];
        self.slots.bounds[index] = score.0 as i8 | i8::from(threshold.is_beaten_by(score));
    }
}

/// The index and the tag. A collision costs little here, so the hash is as short as can be.
#[inline(always)]
fn place_of(board: Board, empties: u32) -> (usize, u8) {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
    let hash =
        board.mover.0.wrapping_mul(ODD[0]).wrapping_add(board.opponent.0.wrapping_mul(ODD[1]));
    // With its top bit set, an index of one more bit lies in the upper half of its range.
    let bits = (empties + EXTRA_BITS).min(MOST_BITS) + 1;
    let index = ((hash | 1 << 63) >> (u64::BITS - bits)) as usize % SLOTS;
    let tag = (hash >> (u64::BITS - SLOTS.ilog2() - u8::BITS)) as u8;
    (index, tag | 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;

    #[test]
    fn a_bound_settles_only_its_own_side_and_no_smaller_board_displaces_it() {
        let above = |result| Threshold::above(Discs(result));
        let (mut cache, board) =
            (SolverCache::new(), random_positions(1, 9).next().unwrap().board());
        for (threshold, score) in [(-64, -64), (-8, -2), (-8, -20), (62, 64)] {
            cache.store(board, 9, above(threshold), Discs(score));
            for smaller in random_positions(2, 4).take(500) {
                cache.store(smaller.board(), 4, above(0), Discs(0));
            }
            for asked in (-64..64).step_by(2) {
                let settles = (score > asked) == (score > threshold);
                assert_eq!(cache.probe(board, 9, above(asked)), settles.then_some(Discs(score)));
            }
        }
        cache.disable();
        cache.store(board, 9, above(0), Discs(8));
        assert_eq!(cache.probe(board, 9, above(0)), None);
    }
}
