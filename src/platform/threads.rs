//! Threads, where there are any. Without them a search runs on its caller's alone.

use std::panic::resume_unwind;
use std::thread::{Builder, Scope, ScopedJoinHandle};
pub(crate) use std::thread::{Thread, current, panicking, park, scope, yield_now};

use parking_lot::Mutex;

/// What a main thread usually has, so that a search has as much room on any thread.
const STACK_BYTES: usize = 8 << 20;

/// How many threads can run at once.
pub(crate) fn cores() -> usize {
    // The system is slow to say, and each flag's default asks.
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Starts a thread that the work can do without; none if the system refuses.
pub(crate) fn spawn_helper<'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, ()>> {
    tolerated(helper().spawn_scoped(scope, work))
}

/// The same for a thread that may outlive its caller.
pub(super) fn spawn_standing(work: impl FnOnce() + Send + 'static) -> Option<Thread> {
    tolerated(helper().spawn(work)).map(|handle| handle.thread().clone())
}

/// Runs `other` beside `own` if there is a core for a second thread, and else after it.
pub(crate) fn side_by_side<A, B: Send>(
    own: impl FnOnce() -> A,
    other: impl Fn() -> B + Sync,
) -> (A, B) {
    scope(|scope| {
        // Nobody asked for this thread, so nobody is told if it is refused.
        let thread = (cores() > 1).then(|| helper().spawn_scoped(scope, &other).ok()).flatten();
        let join = |thread: ScopedJoinHandle<'_, B>| {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic))
        };
        (own(), thread.map_or_else(&other, join))
    })
}

/// Does the `work` on all `items`, with the help of a second thread if there is a core for one.
pub(crate) fn share_with_one<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    let take_turns = || std::iter::from_fn(|| items.lock().next()).for_each(&work);
    side_by_side(take_turns, take_turns);
}

fn helper() -> Builder {
    Builder::new().name("helper".into()).stack_size(STACK_BYTES)
}

fn tolerated<T>(started: std::io::Result<T>) -> Option<T> {
    started.inspect_err(|error| log::warn!("working with fewer threads than asked: {error}")).ok()
}
