//! Sharing a node's children among threads: young brothers wait, with work stealing.
//!
//! Once the first child of a large node has failed to refute it, the rest are put on offer, whether
//! or not anyone is idle. A thread that runs out of work can then pick the best offer of all, and
//! need not wait for someone to notice it. An owner whose last children are in other hands helps
//! only below its own node, so that it is free as soon as they finish.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::node::{Best, Node};
use super::ordering::Child;
use super::worker::{Aborted, Worker};
use crate::kernel::Kernel;
use crate::platform::Instant;
use crate::platform::threads::{self, Thread};
use crate::table::Effort;

/// Smaller nodes are over before a helper could join them.
const MIDGAME_SPLIT_DEPTH: u32 = 6;
const SOLVE_SPLIT_EMPTIES: u32 = 14;
/// More helpers on one node mostly search children that a refutation makes pointless.
const MOST_HELPERS: usize = 4;
/// New offers come within microseconds, and waking a sleeping thread takes longer than that.
const SPIN_BEFORE_SLEEP: Duration = Duration::from_micros(200);

pub(super) fn is_worth_splitting(effort: Effort, is_solve: bool) -> bool {
    effort.depth >= if is_solve { SOLVE_SPLIT_EMPTIES } else { MIDGAME_SPLIT_DEPTH }
}

/// A node whose remaining children any thread may take.
pub(super) struct SplitPoint {
    node: Node,
    children: Vec<Child>,
    parent: Option<Arc<SplitPoint>>,
    owner: Thread,
    next_child: AtomicUsize,
    helpers: AtomicUsize,
    best: Mutex<Best>,
    refuted: AtomicBool,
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
    market: Mutex<Market>,
    offers_made: AtomicUsize,
    dismissed: AtomicBool,
}

#[derive(Default)]
struct Market {
    offers: Vec<Arc<SplitPoint>>,
    sleepers: Vec<(Thread, Option<Arc<SplitPoint>>)>,
}

impl Team {
    /// Sends the helpers home.
    pub(super) fn dismiss(&self) {
        self.dismissed.store(true, Release);
        self.market.lock().sleepers.iter().for_each(|(thread, _)| thread.unpark());
    }

    fn offer(&self, point: &Arc<SplitPoint>) {
        let mut market = self.market.lock();
        market.offers.push(Arc::clone(point));
        self.offers_made.fetch_add(1, Relaxed);
        let eligible =
            market.sleepers.extract_if(.., |(_, awaited)| point.is_open_to(awaited.as_deref()));
        eligible
            .take(MOST_HELPERS.min(point.children.len() - 1))
            .for_each(|(thread, _)| thread.unpark());
    }

    /// After this no helper joins `point`.
    fn withdraw(&self, point: &Arc<SplitPoint>) {
        self.market.lock().offers.retain(|offer| !Arc::ptr_eq(offer, point));
    }

    /// Joins the largest open offer. Gives none once the `awaited` node has no helpers left or,
    /// without such a node, once the team is dismissed.
    fn find_work(&self, awaited: Option<&Arc<SplitPoint>>) -> Option<Arc<SplitPoint>> {
        let is_over = || match awaited {
            Some(point) => point.helpers.load(Acquire) == 0,
            None => self.dismissed.load(Acquire),
        };
        let sleep_at = Instant::now() + SPIN_BEFORE_SLEEP;
        loop {
            let mut market = self.market.lock();
            market.sleepers.retain(|(sleeper, _)| sleeper.id() != threads::current().id());
            if is_over() {
                return None;
            }
            let open =
                market.offers.iter().filter(|offer| offer.is_open_to(awaited.map(Arc::as_ref)));
            if let Some(point) = open.max_by_key(|offer| offer.node.effort.depth) {
                point.helpers.fetch_add(1, Relaxed);
                return Some(Arc::clone(point));
            }
            if Instant::now() >= sleep_at {
                market.sleepers.push((threads::current(), awaited.cloned()));
                drop(market);
                threads::park();
                continue;
            }
            let seen = self.offers_made.load(Relaxed);
            drop(market);
            while self.offers_made.load(Relaxed) == seen && !is_over() && Instant::now() < sleep_at
            {
                threads::yield_now();
            }
        }
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn should_split(&self, node: &Node, children: &[Child]) -> bool {
        self.shared.team.is_some()
            && children.len() >= 2
            && is_worth_splitting(node.effort, node.is_solve())
    }

    /// Searches the remaining `children` of `node` with whoever joins.
    pub(super) fn split(
        &mut self,
        node: &Node,
        best: Best,
        children: &[Child],
    ) -> Result<Best, Aborted> {
        let team = self.shared.team.expect("only a team splits");
        let point = Arc::new(SplitPoint {
            node: *node,
            children: children.to_vec(),
            parent: self.split.clone(),
            owner: threads::current(),
            next_child: AtomicUsize::new(0),
            helpers: AtomicUsize::new(0),
            best: Mutex::new(best),
            refuted: AtomicBool::new(false),
        });
        team.offer(&point);
        self.work_on(&point);
        team.withdraw(&point);
        if point.helpers.load(Acquire) > 0 {
            self.help(team, Some(&point));
        }
        // A child was dropped only if this node was refuted, or for a reason that this sees too.
        self.keep_going()?;
        Ok(*point.best.lock())
    }

    /// Works on other threads' offers for as long as [`Team::find_work`] gives any.
    pub(super) fn help(&mut self, team: &Team, awaited: Option<&Arc<SplitPoint>>) {
        let own_forecaster = self.forecaster;
        while let Some(point) = team.find_work(awaited) {
            self.set_confidence(point.node.effort.confidence);
            self.work_on(&point);
            self.check_in();
            if point.helpers.fetch_sub(1, Release) == 1 {
                point.owner.unpark();
            }
        }
        self.forecaster = own_forecaster;
    }

    fn work_on(&mut self, point: &Arc<SplitPoint>) {
        let outer = self.split.replace(Arc::clone(point));
        while let Some(child) = point.children.get(point.next_child.fetch_add(1, Relaxed)) {
            let so_far = point.best.lock().score;
            if so_far >= point.node.window.beta {
                break;
            }
            let Ok(score) = self.search_child(&point.node, child.board, so_far) else { break };
            point.best.lock().consider(child.square, score);
            if score >= point.node.window.beta {
                point.refuted.store(true, Relaxed);
            }
        }
        self.split = outer;
    }
}
