//! The open split points, and the threads that wait for one.
//!
//! Each thread pushes its split points on a stack of its own, from which idle threads steal. While
//! nobody is idle, no thread touches another's lock.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;

use super::node::{Best, Children, Node};
use crate::platform::Instant;
use crate::platform::threads::{self, Thread};

/// New split points come within microseconds, and waking a sleeping thread takes longer than that.
const SPIN_BEFORE_SLEEP: Duration = Duration::from_micros(200);

/// A node whose remaining children any thread may take.
pub(super) struct SplitPoint {
    pub node: Node,
    pub children: Children,
    pub owner: Thread,
    pub next_child: AtomicUsize,
    pub helpers: AtomicUsize,
    pub best: Mutex<Best>,
    /// Every node below reads it, so it shares no cache line with what changes.
    pub cutoff: CachePadded<CutoffFlag>,
}

pub(super) struct CutoffFlag {
    pub parent: Option<Arc<SplitPoint>>,
    pub is_set: AtomicBool,
}

impl SplitPoint {
    /// Whether this node or one above it already has its answer.
    #[inline(always)]
    pub(super) fn is_refuted(&self) -> bool {
        self.ancestors().any(|point| point.cutoff.is_set.load(Relaxed))
    }

    #[inline(always)]
    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |point| point.cutoff.parent.as_deref())
    }

    /// Whether a thread that is waiting for `awaited`, if for anything, may join.
    fn is_open_to(&self, awaited: Option<&Self>) -> bool {
        self.next_child.load(Relaxed) < self.children.len()
            && !self.is_refuted()
            && awaited
                .is_none_or(|awaited| self.ancestors().any(|point| std::ptr::eq(point, awaited)))
    }
}

/// One thread's split points, the outermost first.
type SplitStack = CachePadded<Mutex<Vec<Arc<SplitPoint>>>>;

/// The split points of one search, and the threads that wait for one.
pub(super) struct Scheduler {
    stacks: Vec<SplitStack>,
    /// A thread counts itself here before it looks at any stack, so a split point that it missed
    /// finds it.
    idle: CachePadded<AtomicUsize>,
    /// Of split points that were pushed while somebody was idle.
    pushes: AtomicUsize,
    sleepers: Mutex<Vec<(Thread, Option<Arc<SplitPoint>>)>>,
    dismissed: AtomicBool,
}

impl Scheduler {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            stacks: Vec::from_iter((0..threads).map(|_| SplitStack::default())),
            idle: CachePadded::default(),
            pushes: AtomicUsize::new(0),
            sleepers: Mutex::default(),
            dismissed: AtomicBool::new(false),
        }
    }

    /// Makes the helpers return.
    pub(super) fn dismiss(&self) {
        self.dismissed.store(true, Release);
        self.sleepers.lock().iter().for_each(|(thread, _)| thread.unpark());
    }

    pub(super) fn push(&self, thread: usize, point: &Arc<SplitPoint>) {
        self.stacks[thread].lock().push(Arc::clone(point));
        if self.idle.load(Relaxed) > 0 {
            self.pushes.fetch_add(1, Release);
            let mut sleepers = self.sleepers.lock();
            let eligible =
                sleepers.extract_if(.., |(_, awaited)| point.is_open_to(awaited.as_deref()));
            eligible.take(point.children.len() - 1).for_each(|(thread, _)| thread.unpark());
        }
    }

    /// After this no helper joins the latest split point of `thread`.
    pub(super) fn pop(&self, thread: usize) {
        self.stacks[thread].lock().pop();
    }

    /// Joins the largest open split point. Gives none once the `awaited` node has no helpers left or,
    /// without such a node, once the scheduler is dismissed.
    pub(super) fn find_work(&self, awaited: Option<&Arc<SplitPoint>>) -> Option<Arc<SplitPoint>> {
        let is_over = || match awaited {
            Some(point) => point.helpers.load(Acquire) == 0,
            None => self.dismissed.load(Acquire),
        };
        self.idle.fetch_add(1, Relaxed);
        let (sleep_at, mut found) = (Instant::now() + SPIN_BEFORE_SLEEP, None);
        while found.is_none() && !is_over() {
            let seen = self.pushes.load(Acquire);
            found = self.join_largest(awaited.map(Arc::as_ref));
            let is_quiet = || self.pushes.load(Relaxed) == seen && !is_over();
            while found.is_none() && is_quiet() {
                if Instant::now() < sleep_at {
                    threads::yield_now();
                } else {
                    self.sleep(awaited, is_quiet);
                }
            }
        }
        self.idle.fetch_sub(1, Relaxed);
        found
    }

    fn join_largest(&self, awaited: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let is_open = |point: &&Arc<SplitPoint>| point.is_open_to(awaited);
        loop {
            let depth =
                |stack: &SplitStack| Some(stack.lock().iter().find(is_open)?.node.effort.depth);
            let open = self.stacks.iter().filter_map(|stack| Some((depth(stack)?, stack)));
            let stack = open.max_by_key(|&(depth, _)| depth)?.1.lock();
            if let Some(point) = stack.iter().find(is_open) {
                point.helpers.fetch_add(1, Relaxed);
                return Some(Arc::clone(point));
            }
        }
    }

    fn sleep(&self, awaited: Option<&Arc<SplitPoint>>, is_quiet: impl Fn() -> bool) {
        let me = threads::current();
        self.sleepers.lock().push((me.clone(), awaited.cloned()));
        if is_quiet() {
            threads::park();
        }
        self.sleepers.lock().retain(|(sleeper, _)| sleeper.id() != me.id());
    }
}
