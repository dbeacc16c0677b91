//! `outflank tune`: what each confidence buys and costs, and which to use.
//!
//! There are three ways to measure: [`at_depth`], [`at_cost`] and [`by_games`]. Each gives a row for
//! each confidence, in each [`phase`] if asked, and a choice that becomes the [`advice`].

mod advice;
mod args;
mod at_cost;
mod at_depth;
mod by_games;
mod crew;
mod interval;
mod margins;
mod phase;
mod reference;
mod rows;
mod trade;

use anyhow::ensure;

pub(crate) use self::args::Args;
use crate::cli::files::write_if_new;
use crate::cli::interrupt;
use crate::cli::output::Outcome;
use crate::cli::plot;
use crate::storage::Destination;

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = args.engine.options();
    args.warn_of_idle_flags();
    let claim_samples = |path| Destination::claim(path, args.overwrite);
    let samples = args.samples.as_deref().map(claim_samples).transpose()?;
    let picture = args.plot.as_deref().map(plot::claim).transpose()?;

    let findings = match (&args.tc, args.cost()) {
        (Some(clock), _) => by_games::run(&args, &options, clock)?,
        (None, Some(cost)) => at_cost::run(&args, &options, cost)?,
        (None, None) => at_depth::run(&args, &options)?,
    };
    let is_partial = interrupt::is_requested();
    for (file, text) in [(samples, findings.samples), (picture, plot::svg(&findings.panels)?)] {
        match file {
            Some(file) if is_partial => write_if_new(file, text)?,
            Some(file) => file.write(text)?,
            None => {}
        }
    }
    ensure!(!is_partial, "interrupted; the figures rest on the work that was finished");
    Ok(findings.outcome)
}
