//! The split points that are on offer, and the threads that wait for one.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::node::{Best, Child, Node};
use crate::platform::Instant;
use crate::platform::threads::{self, Thread};

/// More helpers on one node mostly search children that a refutation makes pointless.
const MOST_HELPERS: usize = 4;
/// New offers come within microseconds, and waking a sleeping thread takes longer than that.
const SPIN_BEFORE_SLEEP: Duration = Duration::from_micros(200);

/// A node whose remaining children any thread may take.
pub(super) struct SplitPoint {
    pub node: Node,
    pub children: Vec<Child>,
    pub parent: Option<Arc<SplitPoint>>,
    pub owner: Thread,
    pub next_child: AtomicUsize,
    pub helpers: AtomicUsize,
    pub best: Mutex<Best>,
    pub refuted: AtomicBool,
}

impl SplitPoint {
    /// Whether this node or one above it already has its answer.
    #[inline(always)]
    pub(super) fn is_refuted(&self) -> bool {
        self.lineage().any(|point| point.refuted.load(Relaxed))
    }

    #[inline(always)]
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |point| point.parent.as_deref())
    }

    /// Whether a thread that is waiting for `awaited`, if for anything, may join.
    fn is_open_to(&self, awaited: Option<&Self>) -> bool {
        self.next_child.load(Relaxed) < self.children.len()
            && self.helpers.load(Relaxed) < MOST_HELPERS
            && !self.is_refuted()
            && awaited
                .is_none_or(|awaited| self.lineage().any(|point| std::ptr::eq(point, awaited)))
    }
}

/// The offers of one search, and the threads that wait for one.
#[derive(Default)]
pub(super) struct Team {
    roster: Mutex<Roster>,
    offers_made: AtomicUsize,
    dismissed: AtomicBool,
}

#[derive(Default)]
struct Roster {
    offers: Vec<Arc<SplitPoint>>,
    sleepers: Vec<(Thread, Option<Arc<SplitPoint>>)>,
}

impl Team {
    /// Sends the helpers home.
    pub(super) fn dismiss(&self) {
        self.dismissed.store(true, Release);
        self.roster.lock().sleepers.iter().for_each(|(thread, _)| thread.unpark());
    }

    pub(super) fn offer(&self, point: &Arc<SplitPoint>) {
        let mut roster = self.roster.lock();
        roster.offers.push(Arc::clone(point));
        self.offers_made.fetch_add(1, Relaxed);
        let eligible =
            roster.sleepers.extract_if(.., |(_, awaited)| point.is_open_to(awaited.as_deref()));
        eligible
            .take(MOST_HELPERS.min(point.children.len() - 1))
            .for_each(|(thread, _)| thread.unpark());
    }

    /// After this no helper joins `point`.
    pub(super) fn withdraw(&self, point: &Arc<SplitPoint>) {
        self.roster.lock().offers.retain(|offer| !Arc::ptr_eq(offer, point));
    }

    /// Joins the largest open offer. Gives none once the `awaited` node has no helpers left or,
    /// without such a node, once the team is dismissed.
    pub(super) fn find_work(&self, awaited: Option<&Arc<SplitPoint>>) -> Option<Arc<SplitPoint>> {
        let is_over = || match awaited {
            Some(point) => point.helpers.load(Acquire) == 0,
            None => self.dismissed.load(Acquire),
        };
        let sleep_at = Instant::now() + SPIN_BEFORE_SLEEP;
        loop {
            let mut roster = self.roster.lock();
            roster.sleepers.retain(|(sleeper, _)| sleeper.id() != threads::current().id());
            if is_over() {
                return None;
            }
            let open =
                roster.offers.iter().filter(|offer| offer.is_open_to(awaited.map(Arc::as_ref)));
            if let Some(point) = open.max_by_key(|offer| offer.node.effort.depth) {
                point.helpers.fetch_add(1, Relaxed);
                return Some(Arc::clone(point));
            }
            if Instant::now() >= sleep_at {
                roster.sleepers.push((threads::current(), awaited.cloned()));
                drop(roster);
                threads::park();
                continue;
            }
            let seen = self.offers_made.load(Relaxed);
            drop(roster);
            while self.offers_made.load(Relaxed) == seen && !is_over() && Instant::now() < sleep_at
            {
                threads::yield_now();
            }
        }
    }
}
