//! `outflank solve` and `outflank analyze`: one search for each record of the input.

mod ahead;
mod check;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod pick;
pub(crate) mod progress;
mod table;

use std::time::Instant;

use self::ahead::Ahead;
use self::check::Verdict;
use self::input::{Input, InputArgs};
use self::progress::Progress;
use self::table::ResultTable;
use super::flags::{EngineFlags, LimitFlags, usage};
use super::output::{Outcome, print_json, warn};
use crate::Shard;
use crate::engine::{Engine, Job, Options};
use crate::formats::{Record, RecordError};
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
    let input = Input::serve(&args.input.text())?;
    let (limits, threads) = (args.limits.over(task.limits()), options.threads);
    let (progress, control) = (&Progress::new(), &Control::new());
    let mut batch = Batch {
        task,
        source: input.name().to_owned(),
        table: (!args.json).then(|| ResultTable::new(task, &options)),
        progress,
        outcome: Outcome::Done,
    };
    let mut engine = Engine::new(options)?;

    let (is_live, ply) = (input.is_live(), args.ply);
    let jobs = share(input, args.shard.unwrap_or_default()).map(move |record| {
        let task = record.map_err(Refusal::from).and_then(|record| cut(record, ply));
        Job { empties: task.as_ref().map_or(0, |record| record.game.position().empties()), task }
    });
    let jobs = if is_live {
        Ahead::live(jobs, threads, control.clone())?
    } else {
        Ahead::stored(jobs, threads)
    };
    let search = |engine: &mut Engine, record: Result<Record, Refusal>| {
        let record = record?;
        // An answer must not depend on the lines before it, nor therefore on the shard.
        engine.new_game();
        let observer = progress.observer(format!("line {}", record.line));
        let position = record.game.position();
        Ok((record, engine.search_with(position, limits, &control.for_part(), observer)))
    };
    let began = Instant::now();
    engine.share_out(jobs, limits, control, search, |searched| match searched {
        Ok((record, report)) => batch.answer(&record, &report),
        Err(refusal) => batch.refuse(refusal),
    })?;
    progress.clear();
    batch.table.map_or(Ok(()), |table| table.print_totals(began.elapsed()))?;
    Ok(batch.outcome)
}

/// A record that gets no answer. Scripts get the `line` and the `cause`, and people the `message`.
struct Refusal {
    line: usize,
    cause: String,
    message: String,
}

impl From<RecordError> for Refusal {
    fn from(error: RecordError) -> Self {
        Self { line: error.line, cause: error.cause.to_string(), message: error.to_string() }
    }
}

/// `record` as far as `ply`, if one is asked for.
fn cut(mut record: Record, ply: Option<usize>) -> Result<Record, Refusal> {
    let (line, length) = (record.line, record.game.plies().len());
    let ply = ply.unwrap_or(length);
    if ply > length {
        let cause = format!("there is no ply {ply}; the game has {length}");
        return Err(Refusal { line, message: format!("line {line}: {cause}"), cause });
    }
    record.truncate(ply);
    Ok(record)
}

/// The records of `shard`. Those that start on one line stay together, so that sorting the shards'
/// answers by line restores their order.
fn share(input: Input, shard: Shard) -> impl Iterator<Item = Result<Record, RecordError>> {
    let (mut last_line, mut lines_seen) = (0, 0);
    input.filter(move |record| {
        let line = record.as_ref().map_or_else(|error| error.line, |record| record.line);
        lines_seen += u64::from(line != last_line);
        last_line = line;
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
    source: String,
    /// None under `--json`.
    table: Option<ResultTable>,
    progress: &'a Progress,
    outcome: Outcome,
}

impl Batch<'_> {
    fn answer(&mut self, record: &Record, report: &Report) -> anyhow::Result<()> {
        let verdict = if self.task.vouches_for(report) {
            check::verdict(report, &record.known)
        } else {
            Verdict::Unchecked
        };

        self.progress.make_way_for_output();
        match &mut self.table {
            Some(table) => table.print(record, report, &verdict)?,
            None => print_json(&json::Answer::new(self.task, record, report, &verdict))?,
        }
        if let Verdict::Missed(misses) = verdict {
            self.outcome = Outcome::Flawed;
            self.progress.clear();
            warn(format_args!("{}: line {}: missed: {misses}", self.source, record.line));
        }
        Ok(())
    }

    fn refuse(&mut self, Refusal { line, cause, message }: Refusal) -> anyhow::Result<()> {
        self.outcome = Outcome::Flawed;
        self.progress.clear();
        match self.table {
            Some(_) => warn(format_args!("{}: {message}", self.source)),
            None => print_json(&json::Refusal { line, error: cause })?,
        }
        Ok(())
    }
}
