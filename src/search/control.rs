use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::platform::Instant;

/// The handle by which another thread stops one search. Clones share their state.
///
/// Make a new one for each search, so that an old stop cannot end a new search.
#[derive(Clone, Debug)]
pub struct Control(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stopped: AtomicBool,
    nodes: AtomicU64,
    clock_start: OnceLock<Instant>,
    /// The handle of the batch that this search is a part of.
    whole: Option<Control>,
}

impl Control {
    /// A handle whose time limits run from now.
    pub fn new() -> Self {
        let control = Self::pondering();
        control.start_clock();
        control
    }

    /// A handle whose time limits wait for [`start_clock`](Self::start_clock).
    pub(crate) fn pondering() -> Self {
        Self(Arc::default())
    }

    /// A handle for one search of many: its time limits run from now, and it stops with this one.
    pub(crate) fn for_part(&self) -> Self {
        let (clock_start, whole) = (Instant::now().into(), Some(self.clone()));
        Self(Arc::new(State { clock_start, whole, ..State::default() }))
    }

    pub(crate) fn start_clock(&self) {
        self.start_clock_at(Instant::now());
    }

    /// Lets the time limits run from `since`, unless they run already.
    pub(crate) fn start_clock_at(&self, since: Instant) {
        self.0.clock_start.get_or_init(|| since);
    }

    /// Ends the search, even one that has yet to begin. It still reports a legal move.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) was called.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        let is_set = |control: &Self| control.0.stopped.load(Relaxed);
        is_set(self) || self.0.whole.as_ref().is_some_and(is_set)
    }

    /// The time that counts against the limits; none while pondering.
    pub(crate) fn clock_time(&self) -> Option<Duration> {
        self.0.clock_start.get().map(Instant::elapsed)
    }

    /// The nodes that the threads have reported so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    pub(crate) fn set_nodes(&self, count: u64) {
        self.0.nodes.store(count, Relaxed);
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}
