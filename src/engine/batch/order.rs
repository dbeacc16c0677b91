//! Puts the results of many threads back in order.

use std::collections::VecDeque;

use parking_lot::{Condvar, Mutex};

use crate::platform::threads;
use crate::search::Control;

pub(super) struct InOrder<'a, R, D, E> {
    control: &'a Control,
    state: Mutex<State<R, D, E>>,
    progress: Condvar,
}

struct State<R, D, E> {
    deliver: D,
    delivered: usize,
    /// From the next to be delivered on. None is still in the works.
    early: VecDeque<Option<R>>,
    outcome: Result<(), E>,
}

impl<'a, R, D: FnMut(R) -> Result<(), E>, E> InOrder<'a, R, D, E> {
    pub(super) fn new(control: &'a Control, deliver: D) -> Self {
        let state = State { deliver, delivered: 0, early: VecDeque::new(), outcome: Ok(()) };
        Self { control, state: Mutex::new(state), progress: Condvar::new() }
    }

    /// Takes the result with this `number`, counted from 0, and delivers all that are now due.
    pub(super) fn hand_in(&self, number: usize, result: R) {
        let state = &mut *self.state.lock();
        let place = number - state.delivered;
        state.early.resize_with(state.early.len().max(place + 1), || None);
        state.early[place] = Some(result);
        while !self.control.is_stopped()
            && let Some(Some(due)) = state.early.pop_front_if(|first| first.is_some())
        {
            state.delivered += 1;
            state.outcome = (state.deliver)(due);
            if state.outcome.is_err() {
                self.control.stop();
            }
        }
        self.progress.notify_all();
    }

    /// Waits until `count` results are delivered. None if the batch is stopped, which the thread
    /// that is being waited for notices, and passes on when it hands in.
    pub(super) fn wait_for(&self, count: usize) -> Option<()> {
        let is_early =
            |state: &mut State<R, D, E>| state.delivered < count && !self.control.is_stopped();
        self.progress.wait_while(&mut self.state.lock(), is_early);
        (!self.control.is_stopped()).then_some(())
    }

    /// Keeps the others from waiting for a thread that will never hand in.
    pub(super) fn stop_on_panic(&self) -> impl Drop {
        struct Guard<'g, 'a, R, D, E>(&'g InOrder<'a, R, D, E>);
        impl<R, D, E> Drop for Guard<'_, '_, R, D, E> {
            fn drop(&mut self) {
                if threads::panicking() {
                    let _state = self.0.state.lock();
                    self.0.control.stop();
                    self.0.progress.notify_all();
                }
            }
        }
        Guard(self)
    }

    /// The error that ended the deliveries, if any.
    pub(super) fn finish(self) -> Result<(), E> {
        self.state.into_inner().outcome
    }
}
