//! `outflank solve` and `outflank analyze`: one search for each record of the input.

mod check;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod pick;
pub(crate) mod progress;
mod table;

use std::fmt::Display;

use self::check::Verdict;
use self::input::{Input, InputArgs};
use self::progress::Progress;
use self::table::ResultTable;
use super::flags::{EngineFlags, LimitFlags, usage};
use super::output::{Outcome, print_json, warn};
use super::shard::Shard;
use crate::engine::{Engine, Options};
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
    let mut batch = Batch {
        task,
        limits: args.limits.over(task.limits()),
        source: input.name().to_owned(),
        table: (!args.json).then(|| ResultTable::new(task, &options)),
        engine: Engine::new(options)?,
        progress: Progress::new(),
        outcome: Outcome::Done,
    };
    for record in share(input, args.shard.unwrap_or_default()) {
        match record {
            Ok(mut record) => {
                let length = record.game.plies().len();
                let ply = args.ply.unwrap_or(length);
                if ply <= length {
                    record.truncate(ply);
                    batch.answer(&record)?;
                } else {
                    let cause = format!("there is no ply {ply}; the game has {length}");
                    batch.refuse(
                        record.line,
                        &cause,
                        format_args!("line {}: {cause}", record.line),
                    )?;
                }
            }
            Err(error) => batch.refuse(error.line, &error.cause, &error)?,
        }
    }
    batch.finish()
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

struct Batch {
    task: Task,
    limits: Limits,
    source: String,
    /// None under `--json`.
    table: Option<ResultTable>,
    engine: Engine,
    progress: Progress,
    outcome: Outcome,
}

impl Batch {
    fn answer(&mut self, record: &Record) -> anyhow::Result<()> {
        // An answer must not depend on the lines before it, nor therefore on the shard.
        self.engine.new_game();
        let observer = self.progress.observer(format!("line {}", record.line));
        let report =
            self.engine.search_with(record.game.position(), self.limits, &Control::new(), observer);
        let verdict = if self.task.vouches_for(&report) {
            check::verdict(&report, &record.known)
        } else {
            Verdict::Unchecked
        };

        self.progress.make_way_for_output();
        match &mut self.table {
            Some(table) => table.print(record, &report, &verdict)?,
            None => print_json(&json::Answer::new(self.task, record, &report, &verdict))?,
        }
        if let Verdict::Missed(misses) = verdict {
            self.outcome = Outcome::Flawed;
            self.progress.clear();
            warn(format_args!("{}: line {}: missed: {misses}", self.source, record.line));
        }
        Ok(())
    }

    /// Scripts get the `line` and the `cause`, and people the whole `message`.
    fn refuse(
        &mut self,
        line: usize,
        cause: impl Display,
        message: impl Display,
    ) -> anyhow::Result<()> {
        self.outcome = Outcome::Flawed;
        self.progress.clear();
        match self.table {
            Some(_) => warn(format_args!("{}: {message}", self.source)),
            None => print_json(&json::Refusal { line, error: cause.to_string() })?,
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<Outcome> {
        self.progress.clear();
        self.table.map_or(Ok(()), ResultTable::print_totals)?;
        Ok(self.outcome)
    }
}
