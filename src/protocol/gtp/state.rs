//! What a GTP session remembers beside the game.

use super::history::History;
use super::time::Clocks;

#[derive(Debug, Default)]
pub(crate) struct Gtp {
    pub(super) history: History,
    pub(super) clocks: Clocks,
    pub(super) job: Job,
    /// The id of the command that waits for the running search.
    pub(super) waiting_id: String,
}

/// What the running search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Job {
    #[default]
    PlayMove,
    NameMove,
    Scores,
    BestLine,
}
