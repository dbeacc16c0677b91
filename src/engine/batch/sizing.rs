//! How large a search will be, and what it gets for that.
//!
//! A worker's table never depends on the number of threads. A full table changes what a pruned search
//! finds, so the answers would too.

use crate::engine::{Algorithm, Options};
use crate::search::{Goal, Level, Limits};

/// What each thread may use beside the engine's table. Few small searches fill it.
pub(super) const SMALL_TABLE_MB: usize = 8;
/// Beyond this depth a worker's table doubles with every second disc,
const DEEPEST_IN_SMALL_TABLE: u32 = 14;
/// but the engine's table always has room for this many.
const FEWEST_WORKERS: usize = 4;

/// Some hundredths of a second on one thread.
const SMALL: Extent = Extent { depth: 12, empties: 18, nodes: 1_000_000 };
/// About a second.
const MIDDLING: Extent = Extent { depth: 18, empties: 24, nodes: 20_000_000 };
/// Beside a limit of time, a greater depth is taken for one that is not meant to be reached.
const DEEPEST_WITHIN_TIME: u32 = 24;
/// The tree of this many simulations fits a worker.
const SMALL_SIMULATIONS: u64 = 10_000;

/// A search is within it if any one of these holds it.
struct Extent {
    /// Or the level.
    depth: u32,
    empties: u32,
    nodes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    /// A second thread would hardly help.
    Small,
    /// Not small, but to a fixed depth, so that it must be repeatable.
    Deep,
    /// It does well on one thread or on all.
    Middling,
    /// It needs the whole table, or is to make the most of its time.
    Large,
}

/// The options and limits that decide the size of each search in a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing {
    limits: Limits,
    level: Option<Level>,
    is_mcts: bool,
    threads: usize,
    hash_mb: usize,
}

impl Sizing {
    pub(crate) fn new(options: &Options, limits: Limits) -> Self {
        Self {
            limits,
            level: limits.level_in_force(options.level),
            is_mcts: options.algorithm == Algorithm::Mcts && limits.goal != Goal::Solve,
            threads: options.threads,
            hash_mb: options.hash_mb,
        }
    }

    /// A search with fewer `empties` than a small one is small too.
    pub(crate) fn of(&self, empties: u32) -> Size {
        if self.is_mcts {
            let is_few = self.limits.nodes.is_some_and(|count| count <= SMALL_SIMULATIONS);
            if is_few || empties == 0 { Size::Small } else { Size::Large }
        } else if self.is_within(&SMALL, empties) {
            Size::Small
        } else if self.is_timed() && self.fixed_depth().is_none_or(|it| it > DEEPEST_WITHIN_TIME) {
            Size::Large
        } else if self.fixed_depth().is_some() {
            Size::Deep
        } else if self.is_within(&MIDDLING, empties) {
            Size::Middling
        } else {
            Size::Large
        }
    }

    pub(super) fn worker_table_mb(&self) -> usize {
        let depth = self.fixed_depth().unwrap_or(0).min(64);
        let wanted = SMALL_TABLE_MB << (depth.saturating_sub(DEEPEST_IN_SMALL_TABLE) / 2);
        wanted.min(self.hash_mb / FEWEST_WORKERS).max(SMALL_TABLE_MB).min(self.hash_mb)
    }

    /// One for each thread, as far as the engine's table and the threads' small ones go.
    pub(super) fn workers(&self) -> usize {
        let megabytes = self.hash_mb + SMALL_TABLE_MB * self.threads;
        self.threads.min(megabytes / self.worker_table_mb())
    }

    fn is_within(&self, extent: &Extent, empties: u32) -> bool {
        let mut depths = self.limits.depth.into_iter().chain(self.level.map(Level::number));
        empties <= extent.empties
            || depths.any(|depth| depth <= extent.depth)
            || self.limits.nodes.is_some_and(|count| count <= extent.nodes)
    }

    fn is_timed(&self) -> bool {
        self.limits.move_time.is_some() || self.limits.clock.is_some()
    }

    /// To a solve, a depth only says where to give up.
    fn fixed_depth(&self) -> Option<u32> {
        let is_fixed = self.limits.goal != Goal::Solve && !self.is_mcts && !self.is_timed();
        self.limits.depth.filter(|_| is_fixed)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_tightest_limit_decides_the_size() {
        let size = |limits, empties| Sizing::new(&Options::default(), limits).of(empties);
        let (any, second) = (Limits::default(), Duration::from_secs(1));
        assert_eq!(size(any.depth(8).move_time(second), 40), Size::Small);
        assert_eq!(size(any.level(Level::new(10).unwrap()), 40), Size::Small);
        assert_eq!(size(any.depth(20), 40), Size::Deep);
        assert_eq!([40, 20].map(|empties| size(any.move_time(second), empties)), [Size::Large; 2]);
        let solves = [14, 22, 30].map(|empties| size(Limits::solve().depth(40), empties));
        assert_eq!(solves, [Size::Small, Size::Middling, Size::Large]);
    }

    #[test]
    fn workers_fit_the_memory_and_their_tables_do_not_depend_on_the_threads() {
        for (hash_mb, depth) in [(1, 8), (16, 30), (128, 8), (128, 18), (4096, 24), (128, u32::MAX)]
        {
            let sizing = |threads| {
                let options = Options { threads, hash_mb, ..Options::default() };
                Sizing::new(&options, Limits::default().depth(depth))
            };
            for threads in [1, 2, 4, 16, 1024] {
                let (workers, table) =
                    (sizing(threads).workers(), sizing(threads).worker_table_mb());
                assert_eq!(table, sizing(1).worker_table_mb());
                assert!(workers * table <= hash_mb + SMALL_TABLE_MB * threads);
                assert!(workers == threads || workers >= FEWEST_WORKERS && depth > SMALL.depth);
            }
        }
    }
}
