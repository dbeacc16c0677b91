//! The flags that every searching command shares.

mod limits;
pub(crate) mod usage;

use std::marker::PhantomData;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueHint};

pub(crate) use self::limits::LimitFlags;
use self::usage::{Request, Usage};
use super::output::warn;
use crate::engine::{OPTION_SPECS, OptionKind, OptionSpec, Options};

/// The engine options of a command that uses them as `U` says, each already checked.
#[derive(Clone, Debug)]
pub(crate) struct EngineFlags<U = usage::Serve> {
    request: Request,
    /// About the flags that have no effect, but do no harm.
    warnings: Vec<String>,
    usage: PhantomData<U>,
}

impl<U: Usage> EngineFlags<U> {
    /// The command's defaults with the given flags laid over them. Call it once: it also warns of
    /// the flags that have no effect.
    pub(crate) fn options(&self) -> Options {
        self.warnings.iter().for_each(warn);
        self.request.options.clone()
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.request.has(flag)
    }

    fn flag(spec: &OptionSpec) -> Arg {
        let flag = Arg::new(spec.flag)
            .long(spec.flag)
            .value_name(spec.placeholder)
            .help(format!("{} [default: {}]", spec.help, U::shown_default(spec)))
            .hide(usage::is_always_idle::<U>(spec.flag))
            .allow_negative_numbers(true)
            .help_heading("Engine options");
        match spec.kind {
            OptionKind::Choice(names) => {
                flag.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
            }
            _ if spec.placeholder == "FILE" => flag.value_hint(ValueHint::FilePath),
            _ => flag,
        }
    }

    /// Refuses an idle flag that would mislead, and returns the warnings about the others.
    fn check(request: &Request) -> Result<Vec<String>, clap::Error> {
        let mut warnings = Vec::new();
        for spec in OPTION_SPECS.iter().filter(|spec| request.has(spec.flag)) {
            let Some(rule) = usage::idle_by::<U>(spec.flag, request) else { continue };
            let message = format!("--{} has no effect {}", spec.flag, rule.why);
            // Nobody is misled by spelling out a default.
            if rule.is_misleading && (spec.get)(&request.options) != (spec.get)(&U::defaults()) {
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
            warnings.push(message);
        }
        Ok(warnings)
    }
}

impl<U: Usage> Args for EngineFlags<U> {
    /// Adds every option's flag to `command`, except those that it has taken for itself.
    fn augment_args(command: Command) -> Command {
        OPTION_SPECS.iter().fold(command, |command, spec| {
            let is_taken = command.get_arguments().any(|own| own.get_long() == Some(spec.flag));
            if is_taken { command } else { command.arg(Self::flag(spec)) }
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<U: Usage> FromArgMatches for EngineFlags<U> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut request = Request {
            given: Vec::new(),
            options: U::defaults(),
            limits: LimitFlags::from_arg_matches(matches)?,
            has_clock: false,
        };
        for spec in &OPTION_SPECS {
            if let Ok(Some(value)) = matches.try_get_one::<String>(spec.flag) {
                request.options.set(spec.flag, value).map_err(|error| {
                    clap::Error::raw(ErrorKind::InvalidValue, format!("--{error}"))
                })?;
                request.given.push(spec.flag);
            }
        }
        let warnings = Self::check(&request)?;
        U::settle(&mut request);
        Ok(Self { request, warnings, usage: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
