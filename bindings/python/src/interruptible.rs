//! Waits that let other Python threads run, and that Ctrl-C ends.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use outflank::Control;
use parking_lot::Mutex;
use pyo3::prelude::*;

/// How often a waiting caller lets Python run its signal handlers.
pub(crate) const POLL: Duration = Duration::from_millis(20);
/// What a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Does brief `work` with what `shared` holds, once other threads are done with that.
pub(crate) fn with<T: Send, R: Send>(
    py: Python<'_>,
    shared: &Mutex<T>,
    work: impl FnOnce(&mut T) -> PyResult<R> + Send,
) -> PyResult<R> {
    py.detach(|| {
        loop {
            match shared.try_lock_for(POLL) {
                Some(mut held) => return work(&mut held),
                None => check_signals()?,
            }
        }
    })
}

/// Like [`with`], for `work` that may take long. An exception from a signal's handler stops it.
///
/// Python runs those handlers on its main thread alone, so the work gets a thread of its own.
pub(crate) fn stoppable<T: Send, R: Send>(
    py: Python<'_>,
    shared: &Mutex<T>,
    work: impl FnOnce(&mut T, &Control) -> R + Send,
) -> PyResult<R> {
    with(py, shared, |held| {
        let (control, (running, ended)) = (&Control::new(), mpsc::channel::<()>());
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _running = running;
                    work(held, control)
                })?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                check_signals().inspect_err(|_| control.stop())?;
            }
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })
}

/// An interpreter that is shutting down has no handlers left to run.
pub(crate) fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}
