//! Counts the nodes of all threads, enforces the limits and sends the events.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;

use super::control::Control;
use super::plan::Plan;
use super::report::{Event, Report};
use super::time_budget::TimeBudget;
use crate::platform::{Instant, PROGRESS_INTERVAL};

pub(crate) struct Monitor<'a> {
    pub plan: Plan,
    control: Control,
    began: Instant,
    counters: Arc<Counters>,
    listener: Option<Mutex<Listener<'a>>>,
}

#[derive(Default)]
struct Counters {
    nodes: CachePadded<AtomicU64>,
    halted: CachePadded<AtomicBool>,
}

struct Listener<'a> {
    observer: &'a mut (dyn FnMut(Event<'_>) + Send),
    last_event: Duration,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(
        plan: Plan,
        control: &Control,
        observer: &'a mut (dyn FnMut(Event<'_>) + Send),
    ) -> Self {
        Self {
            plan,
            control: control.clone(),
            began: Instant::now(),
            counters: Arc::default(),
            listener: Some(Mutex::new(Listener { observer, last_event: Duration::ZERO })),
        }
    }

    /// A monitor of the same search for threads that outlive it. It sends no events.
    pub(super) fn silent(&self) -> Monitor<'static> {
        let (control, counters) = (self.control.clone(), Arc::clone(&self.counters));
        Monitor { plan: self.plan, control, began: self.began, counters, listener: None }
    }

    /// Adds a thread's new nodes, and halts the search if that or the time has met a limit.
    pub(crate) fn poll(&self, new_nodes: u64) {
        let nodes = self.counters.nodes.fetch_add(new_nodes, Relaxed) + new_nodes;
        self.control.set_nodes(nodes);
        let out_of_nodes = self.plan.nodes.is_some_and(|limit| nodes >= limit);
        if out_of_nodes || self.control.is_stopped() || self.is_out_of(|time| time.hard) {
            self.halt();
        }
        let elapsed = self.elapsed();
        if let Some(mut listener) = self.listener.as_ref().and_then(Mutex::try_lock)
            && elapsed >= listener.last_event + PROGRESS_INTERVAL
        {
            listener.last_event = elapsed;
            (listener.observer)(Event::Progress { nodes, elapsed });
        }
    }

    pub(super) fn halt(&self) {
        self.counters.halted.store(true, Relaxed);
    }

    /// Ends the other threads however the caller's part ends, a panic in the observer included.
    pub(crate) fn halt_when_dropped(&self) -> impl Drop {
        struct Guard<'a, 'm>(&'a Monitor<'m>);
        impl Drop for Guard<'_, '_> {
            fn drop(&mut self) {
                self.0.halt();
            }
        }
        Guard(self)
    }

    #[inline(always)]
    pub(crate) fn is_halted(&self) -> bool {
        self.counters.halted.load(Relaxed)
    }

    /// Whether it is worth starting another iteration. On a clock, the move may take `time_scale`
    /// times its usual share.
    pub(crate) fn has_time_for_more(&self, time_scale: f64) -> bool {
        let limit = |TimeBudget { soft, .. }| {
            if self.plan.saves_time { soft.mul_f64(time_scale) } else { soft }
        };
        !self.is_halted() && !self.is_out_of(limit)
    }

    /// Whether it is too late for work that may stall, such as asking the system for memory.
    pub(crate) fn is_near_deadline(&self) -> bool {
        self.is_past(|time| time.hard - time.hard / 4)
    }

    /// How many more nodes the limit allows.
    pub(crate) fn nodes_left(&self) -> u64 {
        self.plan.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()))
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.counters.nodes.load(Relaxed)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(crate) fn announce(&self, report: &Report) {
        if let Some(mut listener) = self.listener.as_ref().map(Mutex::lock) {
            listener.last_event = report.elapsed;
            (listener.observer)(Event::Finished(report));
        }
    }

    fn is_out_of(&self, limit: impl FnOnce(TimeBudget) -> Duration) -> bool {
        self.nodes() >= self.plan.free_nodes && self.is_past(limit)
    }

    fn is_past(&self, limit: impl FnOnce(TimeBudget) -> Duration) -> bool {
        let limit = self.plan.time.map(limit);
        limit.is_some_and(|limit| self.control.clock_time().is_some_and(|used| used >= limit))
    }
}
