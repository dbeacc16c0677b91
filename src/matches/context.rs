//! What the workers of a match share: the order to stop, and the way to report.

use std::fmt::Display;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use crossbeam::channel::Sender;

use super::config::EngineConfig;
use super::error::MatchError;
use super::game::PlayedGame;
use crate::search::Control;

/// What a worker tells the thread that runs the match.
pub(super) enum WorkerMessage {
    /// A finished game, nothing if it was abandoned, or the reason why the match cannot go on.
    Played(Result<Option<Box<PlayedGame>>, MatchError>),
    Warning(String),
    Log(String),
}

/// One of the threads on which games are played at the same time.
pub(super) struct WorkerContext {
    pub number: usize,
    pub control: Control,
    pub messages: Sender<WorkerMessage>,
    /// When the log began, if there is one.
    pub log_start: Option<Instant>,
}

impl WorkerContext {
    pub(super) fn send(&self, message: WorkerMessage) {
        // Nobody listens once the match has failed.
        let _ = self.messages.send(message);
    }
}

/// What any worker has learned of an engine in this run.
#[derive(Default)]
pub(super) struct EngineHistory {
    pub has_moved: AtomicBool,
    /// Whether it was asked which protocol it speaks.
    pub was_probed: AtomicBool,
}

/// One engine on one worker.
#[derive(Clone, Copy)]
pub(super) struct EngineContext<'a> {
    pub config: &'a EngineConfig,
    pub history: &'a EngineHistory,
    pub worker: &'a WorkerContext,
}

impl EngineContext<'_> {
    pub(super) fn is_stopped(self) -> bool {
        self.worker.control.is_stopped()
    }

    /// Logs a line sent to the engine (`>`), or read from its stdout (`<`) or stderr (`!`).
    pub(super) fn log(self, direction: char, line: &str) {
        let Some(start) = self.worker.log_start else { return };
        let (seconds, number) = (start.elapsed().as_secs_f64(), self.worker.number);
        let entry = format!("{seconds:.4} [{number} {}] {direction} {line}\n", self.config.name);
        self.worker.send(WorkerMessage::Log(entry));
    }

    pub(super) fn warn(self, message: impl Display) {
        self.worker.send(WorkerMessage::Warning(format!("{}: {message}", self.config.name)));
    }

    /// Passes on the words that a protocol has no command for: to another build of this engine
    /// as flags. Any other program goes without, and the user must hear of that.
    pub(super) fn flags_for(self, limits: &[&str]) -> Vec<String> {
        let config = self.config;
        let given = limits.iter().filter_map(|&key| Some((key, &**config.words.get(key)?)));
        let words = given.chain(config.engine_options().map(|(spec, value)| (spec.flag, value)));
        let mut flags = Vec::new();
        for (key, value) in words {
            if config.is_named_as_ours() {
                flags.push(format!("--{key}={value}"));
            } else {
                self.warn(format_args!("its protocol cannot set {key}; use cmd or init for that"));
            }
        }
        for (name, _) in config.uci_options() {
            self.warn(format_args!("option.{name} is not sent, since it is for UCI and UGI"));
        }
        flags
    }
}
