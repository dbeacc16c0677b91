//! What all the games of a match share: the order to halt, the log, and the warnings given.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Instant;

use indicatif::ProgressBar;
use parking_lot::Mutex;

use crate::cli::interrupt;
use crate::cli::output::warn;
use crate::storage::Journal;

pub(super) struct Venue {
    halted: AtomicBool,
    log: Option<Mutex<Journal>>,
    log_error: Mutex<Option<anyhow::Error>>,
    began: Instant,
    warnings: Mutex<HashSet<String>>,
    scoreboard: ProgressBar,
}

impl Venue {
    pub(super) fn new(log: Option<Journal>, scoreboard: ProgressBar) -> Self {
        Self {
            halted: AtomicBool::new(false),
            log: log.map(Mutex::new),
            log_error: Mutex::default(),
            began: Instant::now(),
            warnings: Mutex::default(),
            scoreboard,
        }
    }

    pub(super) fn into_log(self) -> Option<Journal> {
        self.log.map(Mutex::into_inner)
    }

    /// Abandons the games being played.
    pub(super) fn halt(&self) {
        self.halted.store(true, SeqCst);
    }

    pub(super) fn is_halted(&self) -> bool {
        self.halted.load(SeqCst) || interrupt::is_requested()
    }

    /// Logs a line that was sent to `speaker` (`>`), or came from its stdout (`<`) or stderr (`!`).
    pub(super) fn log(&self, speaker: &str, direction: char, line: &str) {
        let Some(log) = &self.log else { return };
        let seconds = self.began.elapsed().as_secs_f64();
        let entry = format!("{seconds:.4} {speaker} {direction} {line}\n");
        if let Err(error) = log.lock().append(entry.as_bytes()) {
            *self.log_error.lock() = Some(error.into());
        }
    }

    /// Fails if the log could not be written. That is no engine's fault, so no game ends over it.
    pub(super) fn check_log(&self) -> anyhow::Result<()> {
        self.log_error.lock().take().map_or(Ok(()), Err)
    }

    /// Every worker starts each engine, and restarts it, but one warning is enough.
    pub(super) fn warn_once(&self, message: String) {
        if self.warnings.lock().insert(message.clone()) {
            self.scoreboard.suspend(|| warn(message));
        }
    }
}
