//! `outflank match`: engine against engine.
//!
//! A [`Plan`] fixes every game by its number, so any worker, shard or resumed run plays the same
//! one. The `runner` hands games to workers, where the `referee` plays them between two `player`s.
//! Each finished game goes to the `archive` and into the `standings`, which `stats` judges.

mod archive;
mod args;
mod entrant;
mod journal;
mod openings;
mod plan;
mod player;
mod record;
mod referee;
mod runner;
mod schedule;
mod standings;
mod stats;
mod summary;
mod time_control;
mod venue;

use std::io;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use args::Args;

use crate::cli::output::{Outcome, print_json, print_line, warn};
use archive::Archive;
use plan::Plan;
use record::GameRecord;
use standings::Standings;
use summary::Summary;
use venue::Venue;

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    if args.merge.is_empty() { play(&args) } else { merge(&args) }
}

fn play(args: &Args) -> anyhow::Result<Outcome> {
    let plan = Plan::new(args)?;
    let (mut archive, earlier) = Archive::open(&args.files, &plan.settings, plan.shard)?;
    let mut standings = Standings::of(&plan.settings, &earlier);
    let bar = scoreboard(plan.fixtures().count(), earlier.len());
    let venue = Venue::new(archive.take_log(), bar.clone());
    venue.halt_on_signals()?;

    let played = runner::run(&plan, &venue, args.concurrency, &mut standings, |game, standings| {
        archive.add(game)?;
        announce(game, standings, &bar, args.json)?;
        venue.check_log()
    });
    bar.finish_and_clear();
    played?;

    let complete = standings.is_decided() || plan.fixtures().all(|game| standings.has(game.index));
    print_summary(&standings, complete, args.json)?;
    let advice = if args.files.out.is_some() { "; --resume plays the rest" } else { "" };
    ensure!(complete, "interrupted{advice}");
    Ok(Outcome::Done)
}

fn merge(args: &Args) -> anyhow::Result<Outcome> {
    let (settings, games) = journal::merge(&args.merge)?;
    let (mut archive, _) = Archive::open(&args.files, &settings, Default::default())?;
    for game in &games {
        archive.add(game)?;
    }
    if args.json {
        games.iter().try_for_each(print_json)?;
    }

    let standings = Standings::of(&settings, &games);
    let planned = settings.schedule().len();
    let complete = standings.is_decided() || games.len() as u64 == planned;
    print_summary(&standings, complete, args.json)?;
    ensure!(complete, "the files hold only {} of the match's {planned} games", games.len());
    Ok(Outcome::Done)
}

/// The live result on stderr, hidden unless that is a terminal.
fn scoreboard(games: usize, finished: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg}\n{bar:24} {pos}/{len} {elapsed}");
    ProgressBar::new(games as u64)
        .with_style(style.expect("the template is valid"))
        .with_position(finished as u64)
}

fn announce(
    game: &GameRecord,
    standings: &Standings,
    bar: &ProgressBar,
    json: bool,
) -> io::Result<()> {
    if let Some(forfeit) = &game.forfeit {
        bar.suspend(|| warn(format_args!("game {}: {forfeit}", game.game)));
    }
    if !bar.is_hidden() {
        bar.inc(1);
        bar.set_message(Summary::new(standings, false).headline());
    }
    if json { bar.suspend(|| print_json(game)) } else { Ok(()) }
}

fn print_summary(standings: &Standings, complete: bool, json: bool) -> io::Result<()> {
    let summary = Summary::new(standings, complete);
    if json { print_json(&summary) } else { print_line(summary) }
}
