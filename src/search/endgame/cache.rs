//! One thread's own table for the solver: small enough to stay in the core's cache, and lock-free.

use bytemuck::Zeroable;

use super::threshold::Threshold;
use crate::board::{Board, Square};
use crate::kernel::prefetch;
use crate::score::Discs;

const SLOTS: usize = 1 << 14;

/// Each slot keeps the last bound that was found for its position. All of them are exact.
#[derive(Clone, Copy, Zeroable)]
struct Slot {
    mover: u64,
    opponent: u64,
    epoch: u32,
    lower: i8,
    upper: i8,
    best: u8,
}

pub(crate) struct SolverCache {
    slots: Box<[Slot; SLOTS]>,
    /// Slots are written with `epoch`, and count only if they have `visible_epoch`.
    epoch: u32,
    visible_epoch: u32,
}

pub(super) enum Recall {
    Answer(Discs),
    /// The move that was best against another threshold.
    Hint(Square),
    Nothing,
}

impl SolverCache {
    pub(crate) fn new() -> Self {
        Self { slots: bytemuck::zeroed_box(), epoch: 1, visible_epoch: 1 }
    }

    pub(crate) fn clear(&mut self) {
        if self.epoch == u32::MAX - 1 {
            *self = Self::new();
        }
        self.epoch += 1;
        self.visible_epoch = self.epoch;
    }

    pub(crate) fn blind(&mut self) {
        self.visible_epoch = u32::MAX;
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, board: Board) {
        prefetch(&self.slots[index(board)]);
    }

    #[inline(always)]
    pub(super) fn recall(&self, board: Board, threshold: Threshold) -> Recall {
        let slot = &self.slots[index(board)];
        if slot.mover != board.mover.0
            || slot.opponent != board.opponent.0
            || slot.epoch != self.visible_epoch
        {
            return Recall::Nothing;
        }
        let (lower, upper) = (Discs(slot.lower.into()), Discs(slot.upper.into()));
        if threshold.is_beaten_by(lower) {
            Recall::Answer(lower)
        } else if !threshold.is_beaten_by(upper) {
            Recall::Answer(upper)
        } else {
            Recall::Hint(Square::from_index(slot.best.into()))
        }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, board: Board, threshold: Threshold, score: Discs, best: Square) {
        let bound = score.0 as i8;
        let (lower, upper) = if threshold.is_beaten_by(score) { (bound, 64) } else { (-64, bound) };
        let (mover, opponent, best) = (board.mover.0, board.opponent.0, best.index() as u8);
        self.slots[index(board)] = Slot { mover, opponent, epoch: self.epoch, lower, upper, best };
    }
}

#[inline(always)]
fn index(board: Board) -> usize {
    (board.hash() >> (64 - SLOTS.ilog2())) as usize
}
