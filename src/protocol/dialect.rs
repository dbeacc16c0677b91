//! What a session asks of each protocol.

use std::fmt::Debug;
use std::time::Duration;

use super::context::Context;
use super::error::Result;
use crate::search::Report;

pub(super) const ENGINE_NAME: &str = "Outflank";
pub(super) const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");

/// `Move Overhead` covers the worst delay of one move. The usual one is this many times shorter.
const OVERHEAD_PER_USUAL_DELAY: u32 = 5;

/// When a line is obeyed if it arrives during a search.
#[derive(Clone, Copy, Debug)]
pub(super) enum Timing {
    /// After everything that came before it.
    InTurn,
    /// Ahead of any lines that wait, with this reply to the search's nodes and time so far.
    AtOnce(fn(u64, Duration) -> String),
    /// At once if the search is pondering, whose clock it starts. Else in turn.
    PonderHit,
    /// In turn, but it stops every search that was asked for before it, running or waiting.
    Interrupt,
}

/// One protocol's words for what is done in a [`Context`].
pub(super) trait Dialect: Debug + Send {
    /// Obeys one line, which may ask for a search. An error leaves everything as it was.
    fn execute(&mut self, line: &str, context: &mut Context) -> Result<()>;

    /// The reply to a `line` that failed. `cause` is a single line.
    fn error_reply(&self, line: &str, cause: &str) -> String;

    /// What to say when the running search has finished a depth.
    fn on_depth(&mut self, _report: &Report) -> Option<String> {
        None
    }

    /// What to say while the running search is still at work.
    fn on_progress(&self, _nodes: u64, _elapsed: Duration) -> Option<String> {
        None
    }

    /// The search is over and its answer is due. This comes exactly once for each search.
    fn on_search_end(&mut self, end: SearchEnd, context: &mut Context);
}

pub(super) struct SearchEnd {
    pub report: Report,
    /// Whether the search was told to stop, and so may fall short of its limits.
    pub stopped: bool,
    /// From the request to now, which is a little more than the report's time.
    pub elapsed: Duration,
}

impl SearchEnd {
    /// What the client's clock is likely to have lost to the search, with the delays around it.
    pub(super) fn time_taken(&self, context: &Context) -> Duration {
        self.elapsed + context.options().move_overhead / OVERHEAD_PER_USUAL_DELAY
    }
}
