//! What all the games of a match share: the order to halt, the log, and the warnings given.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Instant;

use indicatif::ProgressBar;
use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::archive::Output;
use crate::cli::output::warn;

pub(super) struct Venue {
    halted: Arc<AtomicBool>,
    log: Option<Mutex<Output>>,
    log_error: Mutex<Option<anyhow::Error>>,
    began: Instant,
    warnings: Mutex<HashSet<String>>,
    scoreboard: ProgressBar,
}

impl Venue {
    pub(super) fn new(log: Option<Output>, scoreboard: ProgressBar) -> Self {
        Self {
            halted: Arc::default(),
            log: log.map(Mutex::new),
            log_error: Mutex::default(),
            began: Instant::now(),
            warnings: Mutex::default(),
            scoreboard,
        }
    }

    /// A hangup is left alone, so that `nohup` keeps a match running.
    pub(super) fn halt_on_signals(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&self.halted))?;
        }
        Ok(())
    }

    /// Abandons the games being played.
    pub(super) fn halt(&self) {
        self.halted.store(true, SeqCst);
    }

    pub(super) fn is_halted(&self) -> bool {
        self.halted.load(SeqCst)
    }

    /// Logs a line that was sent to `speaker` (`>`), or came from its stdout (`<`) or stderr (`!`).
    pub(super) fn log(&self, speaker: &str, direction: char, line: &str) {
        let Some(log) = &self.log else { return };
        let seconds = self.began.elapsed().as_secs_f64();
        let entry = format!("{seconds:.4} {speaker} {direction} {line}\n");
        if let Err(error) = log.lock().append(entry.as_bytes()) {
            *self.log_error.lock() = Some(error);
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
