//! The commands that work on positions, and what all commands share.

pub(crate) mod batch;
pub(crate) mod flags;
pub(crate) mod measure;
pub(crate) mod output;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod plot;
pub(crate) mod review;
pub(crate) mod shard;
