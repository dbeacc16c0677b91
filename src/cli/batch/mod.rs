//! `outflank solve` and `outflank analyze`: one search for each record of the input.

mod ahead;
mod check;
pub(crate) mod json;
pub(crate) mod progress;
mod table;

use std::time::Instant;

use self::ahead::Ahead;
use self::check::Verdict;
use self::progress::Progress;
use self::table::ResultTable;
use super::flags::{EngineFlags, LimitFlags, usage};
use super::input::{Input, InputArgs};
use super::output::{Outcome, print_json, warn};
use crate::Shard;
use crate::engine::{Engine, Job, Options};
use crate::formats::{Place, ReadError, Record};
use crate::search::{Control, Limits, Report};

const SOLVE_EXAMPLES: &str = "\
Examples:
  outflank solve samples/endgames.obf                    exact scores, checked against the file's
  outflank solve samples/endgames.obf --multipv all      the score of every move
  outflank solve samples/endgames.obf --wld              only who wins, which is faster
  outflank solve samples/endgames.obf --confidence 95    probable scores, faster still
  outflank solve samples/endgames.obf --shard 2/8 --json one machine's part of the file
  outflank solve 'OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O'";

const ANALYZE_EXAMPLES: &str = "\
Examples:
  outflank analyze f5d6c3 --multipv all            score every move after these three
  outflank analyze startpos --movetime 2000        think for two seconds
  outflank analyze samples/games.pgn --ply 20      the same moment of each game
  outflank analyze samples/endgames.obf --depth 8  how close depth 8 comes to the known scores
  outflank analyze - --json --level 12             answer each line of stdin as it comes";

/// Play each position out to the end, and check the scores that an OBF line carries
#[derive(Debug, clap::Args)]
#[command(after_help = SOLVE_EXAMPLES)]
pub(crate) struct SolveArgs {
    /// Find only whether the mover wins, loses or draws
    #[arg(long)]
    wld: bool,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Solve>,
}

/// Search each position within the limits given
#[derive(Debug, clap::Args)]
#[command(after_help = ANALYZE_EXAMPLES)]
pub(crate) struct AnalyzeArgs {
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Analyze>,
}

#[derive(Debug, clap::Args)]
struct BatchArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Take the position after N plies of each game, passes included [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Do only part I of N; the parts' JSON, sorted by "line", is that of a whole run
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: LimitFlags,
}

/// What is asked about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Solve,
    WinLossDraw,
    Analyze,
}

pub(crate) fn solve(SolveArgs { wld, batch, engine }: SolveArgs) -> anyhow::Result<Outcome> {
    run(if wld { Task::WinLossDraw } else { Task::Solve }, &batch, engine.options())
}

pub(crate) fn analyze(AnalyzeArgs { batch, engine }: AnalyzeArgs) -> anyhow::Result<Outcome> {
    run(Task::Analyze, &batch, engine.options())
}

fn run(task: Task, args: &BatchArgs, options: Options) -> anyhow::Result<Outcome> {
    let input = args.input.open_live()?;
    let (limits, threads) = (args.limits.over(task.limits()), options.threads);
    let (progress, control) = (&Progress::new(), &Control::new());
    let mut batch = Batch {
        task,
        table: (!args.json).then(|| ResultTable::new(task, &options)),
        progress,
        outcome: Outcome::Done,
    };
    let mut engine = Engine::new(options)?;

    let (is_live, ply) = (args.input.is_stream(), args.ply);
    let jobs = share(input, args.shard.unwrap_or_default()).map(move |(place, record)| {
        let record = record.map_err(|error| error.to_string()).and_then(|record| cut(record, ply));
        let empties = record.as_ref().map_or(0, |record| record.game.position().empties());
        Job { empties, task: (place, record) }
    });
    let jobs = if is_live {
        Ahead::live(jobs, threads, control.clone())?
    } else {
        Ahead::stored(jobs, threads)
    };
    let search = |engine: &mut Engine, (place, record): (Place, Result<Record, String>)| {
        let searched = record.map(|record| {
            // An answer must not depend on the lines before it, nor therefore on the shard.
            engine.new_game();
            let observer = progress.observer(format!("line {}", place.line));
            let report =
                engine.search_with(record.game.position(), limits, &control.for_part(), observer);
            (record, report)
        });
        (place, searched)
    };
    let began = Instant::now();
    engine.share_out(jobs, limits, control, search, |(place, searched)| match searched {
        Ok((record, report)) => batch.answer(&place, &record, &report),
        Err(error) => batch.refuse(&place, &error),
    })?;
    progress.clear();
    batch.table.map_or(Ok(()), |table| table.print_totals(began.elapsed()))?;
    Ok(batch.outcome)
}

/// `record` as far as `ply`, if one is asked for.
fn cut(mut record: Record, ply: Option<usize>) -> Result<Record, String> {
    let length = record.game.plies().len();
    let ply = ply.unwrap_or(length);
    if ply > length {
        return Err(format!("there is no ply {ply}; the game has {length}"));
    }
    record.truncate(ply);
    Ok(record)
}

/// The records of `shard`. Those that start on one line stay together, so that sorting the shards'
/// answers by line restores their order.
fn share(input: Input, shard: Shard) -> impl Iterator<Item = (Place, Result<Record, ReadError>)> {
    let (mut last, mut lines_seen) = (None, 0);
    input.filter(move |(place, _)| {
        let line = Some((place.file.clone(), place.line));
        lines_seen += u64::from(line != last);
        last = line;
        shard.holds(lines_seen - 1)
    })
}

impl Task {
    fn limits(self) -> Limits {
        match self {
            Self::Solve => Limits::solve(),
            Self::WinLossDraw => Limits::win_loss_draw(),
            Self::Analyze => Limits::default(),
        }
    }

    /// Whether `report` answers to the known scores. An estimate does not, but a solve does even
    /// when it prunes: the misses are what a lower confidence costs.
    fn vouches_for(self, report: &Report) -> bool {
        if self == Self::Analyze { report.is_proven() } else { report.reaches_end() }
    }
}

/// Prints the answers, and keeps the tally.
struct Batch<'a> {
    task: Task,
    /// None under `--json`.
    table: Option<ResultTable>,
    progress: &'a Progress,
    outcome: Outcome,
}

impl Batch<'_> {
    fn answer(&mut self, place: &Place, record: &Record, report: &Report) -> anyhow::Result<()> {
        let verdict = if self.task.vouches_for(report) {
            check::verdict(report, &record.known)
        } else {
            Verdict::Unchecked
        };

        self.progress.make_way_for_output();
        match &mut self.table {
            Some(table) => table.print(place, record, report, &verdict)?,
            None => print_json(&json::Answer::new(self.task, place, record, report, &verdict))?,
        }
        if let Verdict::Missed(misses) = verdict {
            self.outcome = Outcome::Flawed;
            self.progress.clear();
            warn(format_args!("{place}: missed: {misses}"));
        }
        Ok(())
    }

    fn refuse(&mut self, place: &Place, error: &str) -> anyhow::Result<()> {
        self.outcome = Outcome::Flawed;
        self.progress.clear();
        match self.table {
            Some(_) => warn(format_args!("{place}: {error}")),
            None => print_json(&json::Refusal { place, error })?,
        }
        Ok(())
    }
}
