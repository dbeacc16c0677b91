//! What a GTP session remembers beside the game.

use super::files::Loaded;
use super::history::History;
use super::time::GtpClocks;

#[derive(Debug, Default)]
pub(crate) struct Gtp {
    pub(super) history: History,
    pub(super) loaded: Loaded,
    pub(super) clocks: GtpClocks,
    pub(super) pending: PendingReply,
    /// The id of the command that waits for the running search.
    pub(super) waiting_id: String,
}

/// What the running search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PendingReply {
    #[default]
    PlayMove,
    NameMove,
    Scores,
    BestLine,
}
