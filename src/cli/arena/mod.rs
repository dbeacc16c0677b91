//! `outflank match`: engine against engine.
//!
//! A [`Plan`] fixes every game by its number, so any worker, shard or resumed run plays the same
//! one. The `runner` hands games to workers, where the `referee` plays them between two `player`s.
//! Each finished game goes to the `archive` and into the `standings`, which `stats` judges.

mod archive;
mod args;
mod clock_use;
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
pub(super) mod time_control;
mod venue;

use std::io;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use args::Args;

use crate::cli::interrupt;
use crate::cli::output::{Outcome, print_json, print_line, warn};
use archive::{Archive, MergedFiles};
use args::{EngineWords, FileFlags};
use plan::Plan;
use record::PlayedGame;
use standings::Standings;
use summary::Summary;
use venue::Venue;

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let FileFlags { out, ggf, log, overwrite, .. } = &args.files;
    if *overwrite && [out, ggf, log].iter().all(|path| path.is_none()) {
        warn("--overwrite has no effect without --out, --ggf or --log");
    }
    if !args.merge.is_empty() {
        return merge(&args);
    }
    let (standings, complete) = play(&args)?;
    print_summary(&standings, complete, args.json)?;
    let advice = if out.is_some() { "; --resume plays the rest" } else { "" };
    ensure!(complete, "interrupted{advice}");
    Ok(Outcome::Done)
}

/// A match of the first engine against each of the others, for another command to play.
pub(crate) struct Gauntlet {
    /// The words of each.
    pub engines: Vec<Vec<String>>,
    /// The words of all.
    pub each: Vec<String>,
    pub games: u64,
    pub openings: super::input::InputArgs<false>,
    pub seed: u64,
    pub concurrency: u16,
}

/// How an engine fared against the first one of a gauntlet.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub games: u64,
    pub elo: f64,
    pub elo_95: [f64; 2],
    pub lost_on_time: u64,
}

impl Gauntlet {
    /// The lead of each engine after the first. An interrupt leaves them with fewer games.
    pub(crate) fn play(self) -> anyhow::Result<Vec<Lead>> {
        let Self { engines, each, games, openings, seed, concurrency } = self;
        let (engines, games) = (EngineWords(engines), Some(games));
        let args = Args {
            engines,
            each,
            gauntlet: true,
            games,
            openings: openings.words,
            text: openings.text,
            seed,
            concurrency,
            ..Args::default()
        };
        let (standings, _) = play(&args)?;
        let leads = standings.pairings().map(|(_, tally)| {
            let (pairs, lost_on_time) = (tally.pairs.flipped(), tally.clocks[1].losses);
            Lead { games: tally.games(), elo: pairs.elo(), elo_95: pairs.elo_95(), lost_on_time }
        });
        Ok(leads.collect())
    }
}

/// The result, and whether the match is complete.
fn play(args: &Args) -> anyhow::Result<(Standings, bool)> {
    let plan = Plan::new(args)?;
    let (mut archive, earlier) = Archive::open(&args.files, &plan.settings, plan.shard)?;
    let mut standings = Standings::of(&plan.settings, &earlier);
    interrupt::catch()?;
    let bar = scoreboard(plan.fixtures().count(), earlier.len());
    let venue = Venue::new(archive.log.take(), bar.clone());

    let played = runner::run(&plan, &venue, args.concurrency, &mut standings, |game, standings| {
        archive.add(game)?;
        announce(game, standings, &bar, args.json)?;
        venue.check_log()
    });
    bar.finish_and_clear();
    let played = played.and_then(|()| venue.check_log());

    let complete = standings.is_decided() || plan.fixtures().all(|game| standings.has(game.index));
    archive.log = venue.into_log();
    archive.close(complete && played.is_ok())?;
    played.map(|()| (standings, complete))
}

fn merge(args: &Args) -> anyhow::Result<Outcome> {
    let files = MergedFiles::claim(&args.files)?;
    let (settings, games) = journal::merge(&args.merge)?;
    files.write(&settings, &games)?;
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
    game: &PlayedGame,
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
