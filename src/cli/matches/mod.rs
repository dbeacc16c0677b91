//! `outflank match`: engine against engine.

mod args;
pub(crate) mod spsa;
mod tables;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use args::Args;
pub(crate) use tables::headline;

use super::input::Input;
use super::interrupt;
use super::output::{Outcome, UsageError, print_json, print_line, warn};
use crate::matches::{EngineConfig, Match, MatchError, MatchEvent, MatchFiles, MatchResult};
use crate::stats::Sprt;
use crate::{Control, Game};

/// Far more than any list has. It ends an input that does not.
const MOST_OPENINGS: usize = 1_000_000;

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let args::FileFlags { out, ggf, pgn, log, resume, overwrite } = args.files.clone();
    if overwrite && [&out, &ggf, &pgn, &log].iter().all(|path| path.is_none()) {
        warn("--overwrite has no effect without --out, --ggf, --pgn or --log");
    }
    let advice = if out.is_some() { "; --resume plays the rest" } else { "" };
    let inputs = args.openings.iter().map(Into::into).collect();
    let files = MatchFiles { out, ggf, pgn, log, resume, overwrite, inputs };
    let is_merge = !args.merge.is_empty();
    let asked = (!is_merge).then(|| asked(&args, files.clone())).transpose()?;
    let control = if is_merge { Control::new() } else { interrupt::control()? };

    // The live result is on stderr, if that is a terminal.
    let style = ProgressStyle::with_template("{msg}\n{bar:24} {pos}/{len} {elapsed}")?;
    let (bar, mut printed) = (ProgressBar::no_length().with_style(style), Ok(()));
    let on_event = |event: MatchEvent<'_>| match event {
        MatchEvent::Started { games, finished } => {
            bar.set_length(games as u64);
            bar.set_position(finished as u64);
        }
        MatchEvent::Game(game, standings) => {
            if let Some(forfeit) = game.forfeit.as_ref().filter(|_| !is_merge) {
                bar.suspend(|| warn(format_args!("game {}: {forfeit}", game.game)));
            }
            bar.inc(1);
            if !bar.is_hidden() && !is_merge {
                bar.set_message(tables::headline(&MatchResult::new(standings, false)));
            }
            if args.json && printed.is_ok() {
                printed = bar.suspend(|| print_json(game)).inspect_err(|_| control.stop());
            }
        }
        MatchEvent::Warning(text) => bar.suspend(|| warn(text)),
    };
    let result = match asked {
        Some(asked) => asked.play(&control, on_event),
        None => Match::merge(&args.merge, &files, on_event),
    };
    let (games, planned) = (bar.position(), bar.length().unwrap_or_default());
    bar.finish_and_clear();
    printed?;

    let result = result.map_err(for_the_user)?;
    if args.json { print_json(&result) } else { print_line(tables::report(&result)) }?;
    ensure!(result.complete || is_merge, "interrupted{advice}");
    ensure!(result.complete, "the files hold only {games} of the match's {planned} games");
    Ok(Outcome::Done)
}

fn asked(args: &Args, files: MatchFiles) -> anyhow::Result<Match> {
    let engine = |(number, own): (u32, &Vec<String>)| {
        EngineConfig::new(own, &args.each)
            .map_err(|cause| UsageError(format!("engine {number}: {cause}")))
    };
    let sprt = args.sprt.as_ref().map(|elo| Sprt::new(elo[0], elo[1], args.alpha, args.beta));
    Ok(Match {
        engines: (1..).zip(&args.engines.0).map(engine).collect::<Result<_, _>>()?,
        gauntlet: args.gauntlet,
        games: args.games,
        sprt: sprt.transpose().map_err(|cause| UsageError(cause.into()))?,
        openings: (!args.openings.is_empty())
            .then(|| read_openings(args.text.open(&args.openings)?))
            .transpose()?,
        seed: args.seed,
        adjudicate: args.adjudicate,
        shard: args.shard.unwrap_or_default(),
        concurrency: args.concurrency.into(),
        files,
    })
}

/// One bad line refuses the file, since a match that quietly went without it would not be the
/// match that was asked for.
pub(crate) fn read_openings(records: Input) -> anyhow::Result<Vec<Game>> {
    let (input, mut openings) = (records.name().to_owned(), Vec::new());
    for record in records.strict() {
        let (place, record) = record?;
        ensure!(!record.game.position().is_over(), "{place}: the game is already over");
        ensure!(openings.len() < MOST_OPENINGS, "{place}: more than {MOST_OPENINGS} openings");
        openings.push(record.game);
    }
    ensure!(!openings.is_empty(), "{input} holds no opening");
    Ok(openings)
}

fn for_the_user(error: MatchError) -> anyhow::Error {
    match error {
        MatchError::Config(cause) => UsageError(cause).into(),
        MatchError::Storage(error) => error.into(),
        error => error.into(),
    }
}
