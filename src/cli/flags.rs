//! The flags that every searching command shares.

use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::engine::{OPTION_SPECS, OptionKind, Options};
use crate::search::Limits;

/// The engine options that were given on the command line, each already checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineFlags(Vec<(&'static str, String)>);

impl EngineFlags {
    /// `defaults` with the given flags laid over them.
    pub(crate) fn over(&self, mut defaults: Options) -> Options {
        for (flag, value) in &self.0 {
            defaults.set(flag, value).expect("the value was checked when it was parsed");
        }
        defaults
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|(given, _)| *given == flag)
    }

    /// Adds every option's flag to `command`, except those that it has taken for itself.
    fn add_flags(command: Command) -> Command {
        OPTION_SPECS.iter().fold(command, |command, spec| {
            if command.get_arguments().any(|taken| taken.get_long() == Some(spec.flag)) {
                return command;
            }
            let flag = Arg::new(spec.flag)
                .long(spec.flag)
                .value_name(spec.placeholder)
                .help(spec.help)
                .allow_negative_numbers(true)
                .help_heading("Engine options");
            command.arg(match spec.kind {
                OptionKind::Choice(names) => {
                    flag.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
                }
                _ if spec.placeholder == "FILE" => flag.value_hint(ValueHint::FilePath),
                _ => flag,
            })
        })
    }
}

impl Args for EngineFlags {
    fn augment_args(command: Command) -> Command {
        Self::add_flags(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::add_flags(command)
    }
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for spec in &OPTION_SPECS {
            if let Ok(Some(value)) = matches.try_get_one::<String>(spec.flag) {
                Options::default().set(spec.flag, value).map_err(|error| {
                    clap::Error::raw(ErrorKind::InvalidValue, format!("--{error}"))
                })?;
                given.push((spec.flag, value.clone()));
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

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
