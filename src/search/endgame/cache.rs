//! One thread's own table for the solver.
//!
//! Nine lookups in ten miss, and the evaluation keeps pushing the slots out of the core's cache. So
//! each slot has a tag of one byte in a small array, which turns most misses away at once.

use bytemuck::Zeroable;

use super::threshold::Threshold;
use crate::board::Board;
use crate::score::Discs;

const SLOTS: usize = 1 << 14;

/// Each slot keeps the last bound that was found for its position. All of them are exact.
#[derive(Clone, Copy, Zeroable)]
struct Slot {
    mover: u64,
    opponent: u64,
    epoch: u32,
    bound: i8,
    is_lower: bool,
}

#[derive(Zeroable)]
struct Arrays {
    tags: [u8; SLOTS],
    slots: [Slot; SLOTS],
}

pub(crate) struct SolverCache {
    arrays: Box<Arrays>,
    /// Slots are written with `epoch`, and count only if they have `visible_epoch`.
    epoch: u32,
    visible_epoch: u32,
}

impl SolverCache {
    pub(crate) fn new() -> Self {
        Self { arrays: bytemuck::zeroed_box(), epoch: 1, visible_epoch: 1 }
    }

    pub(crate) fn clear(&mut self) {
        if self.epoch == u32::MAX - 1 {
            *self = Self::new();
        }
        self.epoch += 1;
        self.visible_epoch = self.epoch;
    }

    pub(crate) fn disable(&mut self) {
        self.visible_epoch = u32::MAX;
    }

    /// A bound that settles `threshold`, if one is known.
    #[inline(always)]
    pub(super) fn probe(&self, board: Board, threshold: Threshold) -> Option<Discs> {
        let (index, tag) = place_of(board);
        if self.arrays.tags[index] != tag {
            return None;
        }
        std::hint::cold_path();
        let slot = &self.arrays.slots[index];
        let bound = Discs(slot.bound.into());
        let is_same = (slot.mover, slot.opponent, slot.epoch)
            == (board.mover.0, board.opponent.0, self.visible_epoch);
        (is_same && threshold.is_beaten_by(bound) == slot.is_lower).then_some(bound)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, board: Board, threshold: Threshold, score: Discs) {
        let (index, tag) = place_of(board);
        self.arrays.tags[index] = tag;
        self.arrays.slots[index] = Slot {
            mover: board.mover.0,
            opponent: board.opponent.0,
            epoch: self.epoch,
            bound: score.0 as i8,
            is_lower: threshold.is_beaten_by(score),
        };
    }
}

/// The index and the tag. A collision costs little here, so the hash is as short as can be.
#[inline(always)]
fn place_of(board: Board) -> (usize, u8) {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
    let hash =
        board.mover.0.wrapping_mul(ODD[0]).wrapping_add(board.opponent.0.wrapping_mul(ODD[1]));
    let shift = u64::BITS - SLOTS.ilog2();
    ((hash >> shift) as usize, (hash >> (shift - u8::BITS)) as u8)
}
