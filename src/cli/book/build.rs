//! `book build`: runs the searches that a growing book asks for.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use super::checkpoint::Checkpoint;
use super::summary::Summary;
use super::{Out, open};
use crate::Shard;
use crate::board::Position;
use crate::book::{Builder, Draft, Recipe, Stage, Task};
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::input::TextArgs;
use crate::cli::interrupt;
use crate::cli::output::{Outcome, UsageError, progress_bar, warn};
use crate::engine::{Engine, Options, real};
use crate::score::Estimate;
use crate::search::{Control, Report};

const USUAL_POSITIONS: usize = 1000;
/// Two such searches cost about a tenth of one at depth 20.
const USUAL_SCOUT_DEPTH: u32 = 12;
/// A line that loses a disc more is followed two moves less far, as in Othello Sensei's books.
const USUAL_MOVE_COST: Estimate = Estimate(50);
/// Where stderr is no terminal, progress is a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

const EXAMPLES: &str = "\
Examples:
  outflank book build --positions 200 --depth 14 --out small.book
  outflank book build --games samples/games.pgn --plies 12 --depth 14 --out mine.book
  outflank book build --from small.book --depth 16 --out deeper.book";

/// Grow a book by search, best lines first, from the start or along some games
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Grow until the book has this many [default: 1000, but no growth with --games or --from]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Search every position at least this deep
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// The depth of the searches that choose the positions [default: 12, at most --depth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=60))]
    scout_depth: Option<u32>,
    /// Choose lines as if each move lost this much; less follows the best lines further [default: 0.5]
    #[arg(long, value_name = "DISCS", value_parser = move_cost)]
    move_cost: Option<Estimate>,
    /// Take in the positions of these games or lines, and grow from them
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    games: Vec<String>,
    #[command(flatten)]
    text: TextArgs,
    /// Follow each game for this many plies
    #[arg(long, value_name = "N", default_value_t = 20, requires = "games")]
    plies: usize,
    /// Begin with this book: a file, or builtin
    #[arg(long, value_name = "BOOK")]
    from: Option<PathBuf>,
    /// Stop once the positions are chosen, for shards to begin --from
    #[arg(long, conflicts_with = "shard")]
    outline: bool,
    /// Deepen only part I of N of the positions; `book merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    out: Out,
    /// Go on with that file, after a stop or to make it larger or deeper
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::BookBuild>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let options = args.engine.options();
    let (recipe, outcome) = args.recipe(&options)?;
    let (mut checkpoint, resumed) = Checkpoint::claim(&args.out, args.resume)?;
    let mut base = Draft::default();
    let from = args.from.as_deref().map(open).transpose()?;
    from.as_deref().into_iter().chain(&resumed).for_each(|book| base.merge(book));

    let mut engine = Engine::new(options.clone())?;
    let (mut builder, mut meter) = (Builder::new(base, recipe), Meter::new());
    interrupt::catch()?;
    while let Some(task) = builder.next_task() {
        let progress @ (stage, ..) = builder.progress();
        meter.show(progress);
        // All shards must choose the same positions, and only one thread repeats itself.
        let threads =
            if args.shard.is_some() && stage == Stage::Choosing { 1 } else { options.threads };
        if threads != engine.options().threads {
            engine.configure(Options { threads, ..options.clone() })?;
        }
        let Some(report) = search(&mut engine, task) else {
            meter.bar.finish_and_clear();
            let Some(path) = checkpoint.save(&builder.book())? else { bail!("interrupted") };
            bail!("interrupted; --resume goes on from {}", path.display());
        };
        builder.answer(task, &report);
        checkpoint.save_if_due(|| builder.book())?;
    }
    meter.bar.finish_and_clear();

    let book = builder.book();
    checkpoint.finish(&book)?;
    // A part's depths and gaps say nothing of the whole.
    if args.shard.is_none() {
        Summary::of(&book).tell(&args.out.path);
    }
    Ok(outcome)
}

impl Args {
    fn recipe(&self, options: &Options) -> anyhow::Result<(Recipe, Outcome)> {
        let scout_depth = self.scout_depth.unwrap_or(USUAL_SCOUT_DEPTH.min(self.depth));
        if scout_depth > self.depth {
            return Err(UsageError("--scout-depth cannot be more than --depth".into()).into());
        }
        let usual = (self.games.is_empty() && self.from.is_none()).then_some(USUAL_POSITIONS);
        let positions = self.positions.map(|count| count as usize).or(usual);
        if positions.is_none() && self.scout_depth.is_some() && !self.outline {
            warn("--scout-depth has no effect without --positions");
        }
        if positions.is_none() && self.move_cost.is_some() {
            warn("--move-cost has no effect without --positions");
        }
        let ((roots, outcome), shard) = (self.roots()?, self.shard.unwrap_or_default());
        let recipe = Recipe {
            roots,
            positions: positions.unwrap_or(0),
            move_cost: self.move_cost.unwrap_or(USUAL_MOVE_COST),
            scout_depth,
            depth: if self.outline { scout_depth } else { self.depth },
            confidence: options.confidence,
            endgame_confidence: options.endgame_confidence.unwrap_or(options.confidence),
            is_ours: Box::new(move |run| shard.holds(run)),
        };
        Ok((recipe, outcome))
    }

    fn roots(&self) -> anyhow::Result<(Vec<Position>, Outcome)> {
        if self.games.is_empty() {
            // A book that is only deepened may be about some other position.
            let grows = self.from.is_none() || self.positions.is_some();
            return Ok((grows.then_some(Position::START).into_iter().collect(), Outcome::Done));
        }
        let mut roots = HashSet::new();
        let outcome = self.text.open(&self.games)?.for_each_good(|_, mut record| {
            record.truncate(self.plies);
            let earlier = record.game.plies().iter().map(|&(position, _)| position);
            roots.extend(earlier.chain([record.game.position()]).filter(|root| !root.is_over()));
            Ok(())
        })?;
        ensure!(!roots.is_empty(), "--games gives no position to build on");
        Ok((roots.into_iter().collect(), outcome))
    }
}

fn move_cost(text: &str) -> Result<Estimate, String> {
    real(text, Estimate::MAX.as_discs()).map(Estimate::from_discs)
}

/// None if the user has interrupted it.
fn search(engine: &mut Engine, task: Task) -> Option<Report> {
    let control = Control::new();
    let report = engine.search_with(task.position(), task.limits(), &control, |_| {
        if interrupt::is_requested() {
            control.stop();
        }
    });
    (!interrupt::is_requested()).then_some(report)
}

struct Meter {
    bar: ProgressBar,
    stage: Option<Stage>,
    logged: Instant,
}

impl Meter {
    fn new() -> Self {
        Self { bar: progress_bar(0), stage: None, logged: Instant::now() }
    }

    fn show(&mut self, (stage, done, all): (Stage, usize, usize)) {
        let work = match stage {
            Stage::Choosing => "positions chosen",
            Stage::Deepening => "positions searched",
        };
        self.bar.set_length(all as u64);
        self.bar.set_position(done as u64);
        if self.stage.replace(stage) != Some(stage) {
            self.bar.set_message(work);
            self.bar.reset_eta();
        }
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            warn(format_args!("{done} of {all} {work}"));
        }
    }
}
