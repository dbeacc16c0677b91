//! Sharing a node's children among threads: young brothers wait (YBWC), with work stealing.
//!
//! Once the first child of a large node has failed to refute it, the node becomes a split point,
//! whether or not anyone is idle. A thread that runs out of work can then pick the largest of all,
//! and need not wait for someone to notice it. An owner whose last children are in other hands is a
//! helpful master: it helps only below its own node, so that it is free as soon as they finish.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;

use super::monitor::Monitor;
use super::node::{Best, Children, Node};
use super::picker::MovePicker;
use super::scheduler::{CutoffFlag, Scheduler, SplitPoint};
use super::worker::{Aborted, Worker};
use crate::kernel::Kernel;
use crate::platform::threads;
use crate::table::Effort;

/// Smaller nodes are over before a helper could join them.
const MIDGAME_SPLIT_DEPTH: u32 = 6;
const SOLVE_SPLIT_EMPTIES: u32 = 14;

pub(super) fn is_worth_splitting(effort: Effort, is_solve: bool) -> bool {
    effort.depth >= if is_solve { SOLVE_SPLIT_EMPTIES } else { MIDGAME_SPLIT_DEPTH }
}

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn should_split(&self, node: &Node, children_left: usize) -> bool {
        self.shared.scheduler.is_some()
            && children_left >= 2
            && is_worth_splitting(node.effort, node.is_solve())
    }

    /// Searches the remaining children of `node` with whoever joins.
    pub(super) fn split(
        &mut self,
        node: &Node,
        mut best: Best,
        picker: &mut MovePicker,
    ) -> Result<Best, Aborted> {
        let children = (0..picker.left()).map(|_| self.pick_next(node, picker));
        let children = children.collect::<Result<_, _>>()?;
        self.share(node, &mut best, children)?;
        Ok(best)
    }

    /// The same for `children` that are in order. What raised `best` stays, even if it is aborted.
    pub(super) fn share(
        &mut self,
        node: &Node,
        best: &mut Best,
        children: Children,
    ) -> Result<(), Aborted> {
        let scheduler = self.shared.scheduler.expect("one thread never splits");
        let point = Arc::new(SplitPoint {
            node: *node,
            children,
            owner: threads::current(),
            next_child: AtomicUsize::new(0),
            helpers: AtomicUsize::new(0),
            best: Mutex::new(*best),
            cutoff: CutoffFlag { parent: self.split.clone(), is_set: AtomicBool::new(false) }
                .into(),
        });
        scheduler.push(self.thread, &point);
        self.work_on(&point);
        scheduler.pop(self.thread);
        if point.helpers.load(Acquire) > 0 {
            self.help(scheduler, Some(&point));
        }
        *best = *point.best.lock();
        // A child was dropped only if this node was refuted, or for a reason that this sees too.
        self.check_abort()
    }

    /// Works on other threads' split points for as long as [`Scheduler::find_work`] gives any.
    pub(super) fn help(&mut self, scheduler: &Scheduler, awaited: Option<&Arc<SplitPoint>>) {
        let own_predictor = self.predictor;
        while let Some(point) = scheduler.find_work(awaited) {
            let _guard = JoinGuard { point: &point, monitor: self.shared.monitor };
            self.set_confidence(point.node.effort.confidence);
            self.work_on(&point);
            self.poll();
        }
        self.predictor = own_predictor;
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
                point.cutoff.is_set.store(true, Relaxed);
            }
        }
        self.split = outer;
    }
}

/// A helper's stay at a split point. However it ends, the owner is not left waiting.
struct JoinGuard<'a, 'm> {
    point: &'a SplitPoint,
    monitor: &'a Monitor<'m>,
}

impl Drop for JoinGuard<'_, '_> {
    fn drop(&mut self) {
        // A child was left unsearched, so the owner must not take what it has for the answer.
        if threads::panicking() {
            self.monitor.halt();
        }
        if self.point.helpers.fetch_sub(1, Release) == 1 {
            self.point.owner.unpark();
        }
    }
}
