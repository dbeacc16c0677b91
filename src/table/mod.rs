//! The transposition table, shared by all threads of one engine.
//!
//! Its key is the whole board, so no false hit can spoil an exact score. Each slot has a sequence
//! lock: a reader that overlaps a writer sees a miss, and the second of two writers gives up.
//! Nobody waits.
//!
//! It starts small and grows with use, a few buckets at a time (Litwin's linear hashing). The
//! system hands over memory when it is first touched, which takes up to a millisecond for each
//! huge page, and a search that scattered its entries over a large table would do little else.

mod entry;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, fence};

use bytemuck::Zeroable;
use crossbeam_utils::CachePadded;
pub(crate) use entry::{Effort, Entry};
use parking_lot::Mutex;

use crate::board::{Board, SquareSet};
use crate::kernel::prefetch;
use crate::platform::memory::Block;

/// An empty table uses this many buckets, which fit the cache of one core.
const FIRST_BUCKETS: usize = 1 << 12;
/// Each store adds this many. With half as many, a tenth of the entries would find theirs full.
const BUCKETS_PER_STORE: usize = 2;
/// Growth that was put off is made up for in steps of about a tenth of a millisecond.
const LARGEST_GROWTH: usize = 1 << 12;
/// With each search that passes, an entry is worth as much as one that is this much shallower.
const PLIES_PER_GENERATION: i64 = 4;

pub(crate) struct Table {
    buckets: Block<Bucket>,
    /// How many of the buckets are in use.
    size: AtomicUsize,
    /// The size that the stores so far call for. Whoever holds the lock may grow the table.
    wanted_size: CachePadded<Mutex<usize>>,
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
        Self::with_buckets(megabytes.saturating_mul((1 << 20) / size_of::<Bucket>()))
    }

    fn with_buckets(count: usize) -> io::Result<Self> {
        let (buckets, size, wanted_size) =
            (Block::zeroed(count)?, 0.into(), CachePadded::default());
        let mut table = Self { buckets, size, wanted_size, generation: 1, oldest_visible: 1 };
        table.shrink();
        Ok(table)
    }

    /// Starts a new generation, beside whose entries the earlier ones count for less.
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
        self.shrink();
    }

    /// Back to the first size, so that a search does not depend on those before the clearing.
    fn shrink(&mut self) {
        let size = FIRST_BUCKETS.min(self.buckets.len());
        (*self.size.get_mut(), *self.wanted_size.get_mut()) = (size, size);
        self.buckets[0].touch();
    }

    /// Makes room for what a thread's last `stores` have added, if there is `time` for that now.
    pub(crate) fn grow(&self, stores: usize, time: impl FnOnce() -> bool) {
        if self.size.load(Relaxed) == self.buckets.len() {
            return;
        }
        let Some(mut wanted) = self.wanted_size.try_lock() else { return };
        *wanted = (*wanted + BUCKETS_PER_STORE * stores).min(self.buckets.len());
        let old = self.size.load(Relaxed);
        if old < *wanted && time() {
            let new = (old + LARGEST_GROWTH).min(*wanted);
            (old..new).for_each(|place| self.open_bucket(place));
            self.size.store(new, Relaxed);
        }
    }

    /// Gives the first unused bucket its share of the entries of the one that stood in for it. A
    /// thread that races with this may miss an entry or lose one, but never reads a wrong one.
    fn open_bucket(&self, place: usize) {
        let (new, stand_in) = (&self.buckets[place], &self.buckets[place ^ 1 << place.ilog2()]);
        new.touch();
        for (from, to) in stand_in.0.iter().zip(&new.0) {
            let (board, generation) = (from.board(), from.generation());
            if generation >= self.oldest_visible
                && place_of(board, place + 1) == place
                && let Some(entry) = self.read(from, board)
            {
                to.write(board, entry, generation);
                from.generation.store(0, Relaxed);
            }
        }
    }

    /// Makes every probe miss until the next [`clear`](Self::clear), to show what the table is worth.
    pub(crate) fn disable(&mut self) {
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
                // Neither a probe nor the next move's first iterations may wipe out deeper work.
                if entry.effort >= older.effort {
                    slot.write(board, entry.merged_with(older), self.generation);
                } else if slot.generation() != self.generation {
                    let is_of_use = older.effort.answers(entry.effort);
                    let kept = if is_of_use { older } else { entry.merged_with(older) };
                    slot.write(board, kept, self.generation);
                }
                return;
            }
        }
        let victim = usize::from(self.worth(&slots[1]) < self.worth(&slots[0]));
        slots[victim].write(board, entry, self.generation);
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket {
        &self.buckets[place_of(board, self.size.load(Relaxed))]
    }

    /// How much is lost by overwriting `slot`. A torn read only makes for a poor choice.
    #[inline(always)]
    fn worth(&self, slot: &Slot) -> i64 {
        let depth = Entry::unpack(slot.entry.load(Relaxed)).effort.depth;
        match slot.generation() {
            generation if generation < self.oldest_visible => i64::MIN,
            generation => i64::from(depth) + PLIES_PER_GENERATION * generation as i64,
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
}

/// The bucket of `board` in a table of `size`. Its hash picks one below the next power of two, and
/// for one that is not in use yet, the same place in the lower half stands in.
#[inline(always)]
fn place_of(board: Board, size: usize) -> usize {
    let mask = usize::MAX >> size.leading_zeros();
    let place = board.hash().rotate_left(u32::BITS) as usize & mask;
    std::hint::select_unpredictable(place < size, place, place & mask >> 1)
}

impl Bucket {
    /// A page that is read before it is written costs two faults, and may not become a huge one.
    fn touch(&self) {
        self.0[0].generation.store(0, Relaxed);
    }
}

impl Slot {
    #[inline(always)]
    fn write(&self, board: Board, entry: Entry, generation: u64) {
        let unlocked = self.sequence.load(Relaxed) & !1;
        if self.sequence.compare_exchange(unlocked, unlocked + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        self.generation.store(generation as u32, Relaxed);
        self.mover.store(board.mover.0, Relaxed);
        self.opponent.store(board.opponent.0, Relaxed);
        self.entry.store(entry.pack(), Relaxed);
        self.sequence.store(unlocked.wrapping_add(2), Release);
    }

    /// It may be torn, unless a read confirms it.
    #[inline(always)]
    fn board(&self) -> Board {
        let [mover, opponent] = [self.mover.load(Relaxed), self.opponent.load(Relaxed)];
        Board { mover: SquareSet(mover), opponent: SquareSet(opponent) }
    }

    #[inline(always)]
    fn generation(&self) -> u64 {
        self.generation.load(Relaxed).into()
    }
}
