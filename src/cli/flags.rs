//! The flags that every searching command shares: the engine's options and limits.

use std::marker::PhantomData;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use self::usage::Usage;
use super::output::warn;
use crate::{Limits, OptionKind, OptionSpec, Options, Purpose, Settings};

/// The name, the placeholder and the help of each.
const LIMIT_FLAGS: [[&str; 3]; 3] = [
    ["depth", "N", "Look this many placed discs ahead"],
    ["nodes", "N", "Stop after this many nodes, or simulations under MCTS"],
    ["movetime", "MS", "Stop after this many milliseconds"],
];

/// Each [`Purpose`] as a type, since that is all that a derived parser can be told.
pub(crate) mod usage {
    use crate::Purpose;

    pub(crate) trait Usage {
        const PURPOSE: Purpose;
    }

    macro_rules! usages {
        ($($name:ident),*) => {$(
            #[derive(Debug)]
            pub(crate) struct $name;

            impl Usage for $name {
                const PURPOSE: Purpose = Purpose::$name;
            }
        )*};
    }
    usages!(Serve, Play, Solve, Analyze, Review, BookBuild, Tune, Compare, Proof);
}

/// The options that have an effect on a command, and its limits unless it has flags of its own.
#[derive(Clone, Debug)]
pub(crate) struct EngineFlags<U> {
    settings: Settings,
    usage: PhantomData<U>,
}

impl<U: Usage> EngineFlags<U> {
    const LIMITS: &[[&str; 3]] = match U::PURPOSE {
        Purpose::BookBuild | Purpose::Tune | Purpose::Compare | Purpose::Proof => &[],
        _ => &LIMIT_FLAGS,
    };

    /// The command's defaults with the given flags laid over them. Call it once: it also warns of
    /// the flags that have no effect.
    pub(crate) fn options(&self) -> Options {
        idle_flags(&self.settings).for_each(|(message, _)| warn(message));
        self.settings.options()
    }

    pub(crate) fn limits(&self) -> Limits {
        self.settings.limits
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.settings.has(flag)
    }

    fn specs() -> impl Iterator<Item = &'static OptionSpec> {
        Options::SPECS.iter().filter(|spec| U::PURPOSE.takes(spec.flag))
    }
}

/// A message for each flag that has no effect, and whether that would mislead.
fn idle_flags(settings: &Settings) -> impl Iterator<Item = (String, bool)> {
    let limits = LIMIT_FLAGS.iter().map(|&[name, ..]| name);
    Options::SPECS.iter().map(|spec| spec.flag).chain(limits).filter_map(|flag| {
        let idle = settings.idle(flag)?;
        Some((format!("--{flag} has no effect {}", idle.why), idle.is_misleading))
    })
}

fn flag(spec: &OptionSpec) -> Arg {
    let flag = Arg::new(spec.flag).long(spec.flag).value_name(spec.placeholder);
    match spec.kind {
        OptionKind::Choice(names) => {
            flag.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
        }
        _ if spec.placeholder == "FILE" => flag.value_hint(ValueHint::FilePath),
        _ => flag.allow_negative_numbers(true),
    }
}

impl<U: Usage> Args for EngineFlags<U> {
    /// Leaves out the flags that `command` has taken for itself.
    fn augment_args(command: Command) -> Command {
        let limits = Self::LIMITS.iter().map(|&[name, value, help]| {
            Arg::new(name).long(name).value_name(value).help(help).help_heading("Limits")
        });
        Self::specs().fold(command.args(limits), |command, spec| {
            let is_taken = command.get_arguments().any(|own| own.get_long() == Some(spec.flag));
            let help = format!("{} [default: {}]", spec.help, U::PURPOSE.shown_default(spec));
            let flag = flag(spec).help(help).help_heading("Engine options");
            if is_taken { command } else { command.arg(flag) }
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<U: Usage> FromArgMatches for EngineFlags<U> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut settings = Settings::new(U::PURPOSE);
        let limits = Self::LIMITS.iter().map(|&[name, ..]| name);
        for flag in limits.chain(Self::specs().map(|spec| spec.flag)) {
            if let Ok(Some(value)) = matches.try_get_one::<String>(flag) {
                settings.set(flag, value).map_err(|error| {
                    clap::Error::raw(ErrorKind::InvalidValue, format!("--{error}"))
                })?;
            }
        }
        let refusal = idle_flags(&settings).find(|&(_, is_misleading)| is_misleading);
        match refusal {
            Some((message, _)) => Err(clap::Error::raw(ErrorKind::ArgumentConflict, message)),
            None => Ok(Self { settings, usage: PhantomData }),
        }
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
