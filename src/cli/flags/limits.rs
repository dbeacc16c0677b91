//! The flags that end a search.

use std::time::Duration;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::search::Limits;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LimitFlags {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub movetime: Option<u64>,
}

impl Args for LimitFlags {
    fn augment_args(command: Command) -> Command {
        let flag = |name, value, help| {
            Arg::new(name).long(name).value_name(value).help(help).help_heading("Limits")
        };
        command.args([
            flag("depth", "N", "Look this many placed discs ahead")
                .value_parser(value_parser!(u32).range(1..)),
            flag("nodes", "N", "Stop after this many nodes, or simulations under MCTS")
                .value_parser(value_parser!(u64).range(1..)),
            flag("movetime", "MS", "Stop after this many milliseconds")
                .value_parser(value_parser!(u64)),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// A derived reader would take the values out of the matches, where the engine's flags need them.
impl FromArgMatches for LimitFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        fn value<T: Copy + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
            matches.try_get_one(id).ok().flatten().copied()
        }
        Ok(Self {
            depth: value(matches, "depth"),
            nodes: value(matches, "nodes"),
            movetime: value(matches, "movetime"),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl LimitFlags {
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
