//! The flags that end a search.

use std::time::Duration;

use clap::{ArgMatches, Args};

use crate::search::Limits;

#[derive(Clone, Copy, Debug, Default, Args)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub(crate) struct LimitFlags {
    /// Look this many placed discs ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// Stop after this many nodes, or simulations under MCTS
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Stop after this many milliseconds
    #[arg(long, value_name = "MS")]
    pub movetime: Option<u64>,
}

impl LimitFlags {
    /// The limits on a command line, whichever of these flags the command has.
    pub(super) fn among(matches: &ArgMatches) -> Self {
        fn value<T: Copy + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
            matches.try_get_one(id).ok().flatten().copied()
        }
        Self {
            depth: value(matches, "depth"),
            nodes: value(matches, "nodes"),
            movetime: value(matches, "movetime"),
        }
    }

    /// `limits` with the given flags laid over them.
    pub(crate) fn over(self, limits: Limits) -> Limits {
        Limits {
            depth: self.depth.or(limits.depth),
            nodes: self.nodes.or(limits.nodes),
            move_time: self.movetime.map(Duration::from_millis).or(limits.move_time),
            ..limits
        }
    }
}
