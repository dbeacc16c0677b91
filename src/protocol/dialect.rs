//! What the loop asks of each protocol.

use std::fmt::Debug;
use std::time::Duration;

use super::session::Session;
use super::task::Conclusion;
use crate::search::Report;

/// When a line is obeyed if it arrives during a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    /// After everything that came before it.
    InTurn,
    /// Ahead of any lines that wait.
    AtOnce,
    /// At once if the search is pondering, else in turn.
    WhilePondering,
    /// In turn, but it stops every search that was asked for before it, running or waiting.
    Interrupt,
}

/// One protocol's words for what a [`Session`] does. Replies go to [`Session::say`].
pub(super) trait Dialect: Debug {
    fn timing(&self, line: &str) -> Timing;

    /// Obeys one line, which may start a search. An error leaves everything as it was.
    fn execute(&mut self, line: &str, session: &mut Session) -> anyhow::Result<()>;

    /// The reply to a `line` that failed. `cause` is a single line.
    fn refusal(&self, line: &str, cause: &str) -> String;

    /// The running search has finished a depth.
    fn on_depth(&mut self, _report: &Report, _session: &mut Session) {}

    /// The running search is still at work.
    fn on_progress(&mut self, _nodes: u64, _elapsed: Duration, _session: &mut Session) {}

    /// The search is over and its answer is due. This comes exactly once for each search.
    fn on_conclusion(&mut self, conclusion: Conclusion, session: &mut Session);

    /// Whether the end of input stops even a search that would end by itself.
    fn stops_at_end_of_input(&self) -> bool {
        false
    }
}
