//! `outflank match`: engine against engine.

mod args;
pub(crate) mod rate;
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
    let files = args.files.match_files(args.openings.iter().map(Into::into).collect());
    let is_merge = !args.merge.is_empty();
    let asked = (!is_merge).then(|| asked(&args, files.clone())).transpose()?;
    let control = if is_merge { Control::new() } else { interrupt::control()? };
    let mut planned = 0;
    let result = watch(args.json, &control, |on_event| match asked {
        Some(asked) => asked.play(&control, on_event),
        None => Match::merge(&args.merge, &files, |event| match event {
            MatchEvent::Started { games, .. } => planned = games,
            MatchEvent::Game(game, _) if args.json => drop(print_json(game)),
            MatchEvent::Game(..) => {}
            MatchEvent::Warning(_) => on_event(event),
        }),
    })?;
    if args.json { print_json(&result) } else { print_line(tables::report(&result)) }?;
    ensure!(result.complete || is_merge, args.files.interruption());
    let games: u64 = result.pairings.iter().map(|row| row.games).sum();
    ensure!(result.complete, "the files hold only {games} of the match's {planned} games");
    Ok(Outcome::Done)
}

/// Tells of a match while `play` plays it. The live result is on stderr, if that is a terminal.
fn watch(
    prints_games: bool,
    control: &Control,
    play: impl FnOnce(&mut dyn FnMut(MatchEvent<'_>)) -> Result<MatchResult, MatchError>,
) -> anyhow::Result<MatchResult> {
    let style = ProgressStyle::with_template("{msg}\n{bar:24} {pos}/{len} {elapsed}")?;
    let (bar, mut printed) = (ProgressBar::no_length().with_style(style), Ok(()));
    let result = play(&mut |event| match event {
        MatchEvent::Started { games, finished } => {
            bar.set_length(games as u64);
            bar.set_position(finished as u64);
        }
        MatchEvent::Game(game, standings) => {
            if let Some(forfeit) = &game.forfeit {
                bar.suspend(|| warn(format_args!("game {}: {forfeit}", game.game)));
            }
            bar.inc(1);
            if !bar.is_hidden() {
                bar.set_message(tables::headline(&MatchResult::new(standings, false)));
            }
            if prints_games && printed.is_ok() {
                printed = bar.suspend(|| print_json(game)).inspect_err(|_| control.stop());
            }
        }
        MatchEvent::Warning(text) => bar.suspend(|| warn(text)),
    });
    bar.finish_and_clear();
    printed?;
    result.map_err(for_the_user)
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
        adaptive: false,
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
