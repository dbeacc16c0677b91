//! The transposition table, shared by all threads of one engine.
//!
//! Its key is the whole board, so no false hit can spoil an exact score. Each slot has a sequence
//! lock: a reader that overlaps a writer sees a miss, and the second of two writers gives up.
//! Nobody waits.

mod entry;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use bytemuck::Zeroable;
pub(crate) use entry::{Effort, Entry};

use crate::board::Board;
use crate::kernel::prefetch;
use crate::platform::memory::Block;

pub(crate) struct Table {
    buckets: Block<Bucket>,
    /// The number of the current search, with which it stamps what it stores.
    generation: u64,
    /// Slots stamped before this count as empty, which makes clearing free.
    oldest_visible: u64,
}

/// Two slots, in one cache line.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Bucket([Slot; 2]);

#[derive(Zeroable)]
struct Slot {
    /// Odd while a writer is at work.
    sequence: AtomicU32,
    generation: AtomicU32,
    mover: AtomicU64,
    opponent: AtomicU64,
    entry: AtomicU64,
}

impl Table {
    pub(crate) fn new(megabytes: usize) -> io::Result<Self> {
        let buckets = Block::zeroed(megabytes.saturating_mul((1 << 20) / size_of::<Bucket>()))?;
        Ok(Self { buckets, generation: 1, oldest_visible: 1 })
    }

    /// Starts a new generation, whose entries push out the earlier ones.
    pub(crate) fn begin_search(&mut self) {
        self.generation += 1;
        if self.generation >= u64::from(u32::MAX) {
            self.wipe();
        }
    }

    /// Clears the table by writing to all of it.
    pub(crate) fn wipe(&mut self) {
        self.buckets.fill_with(Bucket::zeroed);
        (self.generation, self.oldest_visible) = (1, 1);
    }

    pub(crate) fn clear(&mut self) {
        self.begin_search();
        self.oldest_visible = self.generation;
    }

    /// Makes every probe miss until the next [`clear`](Self::clear), to show what the table is worth.
    pub(crate) fn blind(&mut self) {
        self.oldest_visible = u64::MAX;
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, board: Board) {
        prefetch(self.bucket(board));
    }

    #[inline(always)]
    pub(crate) fn probe(&self, board: Board) -> Option<Entry> {
        let [first, second] = &self.bucket(board).0;
        self.read(first, board).or_else(|| self.read(second, board))
    }

    #[inline(always)]
    pub(crate) fn store(&self, board: Board, entry: Entry) {
        let slots = &self.bucket(board).0;
        for slot in slots {
            if let Some(older) = self.read(slot, board) {
                // A shallow probe must not wipe out the real search's work on the same position.
                if entry.effort >= older.effort || slot.generation() != self.generation {
                    self.write(slot, board, entry.merged_with(older));
                }
                return;
            }
        }
        let victim = usize::from(self.worth(&slots[1]) < self.worth(&slots[0]));
        self.write(&slots[victim], board, entry);
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket {
        let scaled = u128::from(board.hash()) * self.buckets.len() as u128;
        &self.buckets[(scaled >> 64) as usize]
    }

    /// How much is lost by overwriting `slot`. A torn read only makes for a poor choice.
    #[inline(always)]
    fn worth(&self, slot: &Slot) -> (u64, u32) {
        match slot.generation() {
            generation if generation < self.oldest_visible => (0, 0),
            generation => (generation, Entry::unpack(slot.entry.load(Relaxed)).effort.depth),
        }
    }

    #[inline(always)]
    fn read(&self, slot: &Slot, board: Board) -> Option<Entry> {
        let before = slot.sequence.load(Acquire);
        if slot.mover.load(Relaxed) != board.mover.0
            || slot.opponent.load(Relaxed) != board.opponent.0
        {
            return None;
        }
        let (entry, generation) = (slot.entry.load(Relaxed), slot.generation());
        fence(Acquire);
        let whole = before.is_multiple_of(2) && slot.sequence.load(Relaxed) == before;
        (whole && generation >= self.oldest_visible).then(|| Entry::unpack(entry))
    }

    #[inline(always)]
    fn write(&self, slot: &Slot, board: Board, entry: Entry) {
        let unlocked = slot.sequence.load(Relaxed) & !1;
        if slot.sequence.compare_exchange(unlocked, unlocked + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        slot.generation.store(self.generation as u32, Relaxed);
        slot.mover.store(board.mover.0, Relaxed);
        slot.opponent.store(board.opponent.0, Relaxed);
        slot.entry.store(entry.pack(), Relaxed);
        slot.sequence.store(unlocked.wrapping_add(2), Release);
    }
}

impl Slot {
    #[inline(always)]
    fn generation(&self) -> u64 {
        self.generation.load(Relaxed).into()
    }
}
