//! The answers of `solve` and `analyze` for people. Columns have fixed widths, so that each row
//! can be printed as soon as it is ready.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use indicatif::HumanCount;

use super::Task;
use super::check::{self, Verdict};
use crate::board::Move;
use crate::cli::output::print_line;
use crate::engine::{Algorithm, Options};
use crate::formats::{Place, Record};
use crate::score::Confidence;
use crate::search::{Line, Report};

/// As much of a variation as fits a row of 120 columns.
const LONGEST_VARIATION: usize = 6;

pub(super) struct ResultTable {
    task: Task,
    is_mcts: bool,
    /// Whether results may be less than proven, and so need their range and chances.
    is_unsure: bool,
    /// That of the last row. Among several files, each one's name heads its rows.
    file: Option<Arc<str>>,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    positions: u64,
    nodes: u64,
    time: Duration,
    short_of_the_end: u64,
    /// The positions that have known scores. The rest of the fields count among those.
    known: u64,
    agreed: u64,
    missed: u64,
    best_moves: u64,
    score_error: f64,
}

#[derive(Default)]
struct Row {
    line: String,
    empties: String,
    choice: String,
    score: String,
    known: String,
    depth: String,
    certainty: String,
    range: String,
    chances: String,
    /// The simulations through this move. Only MCTS has the column.
    visits: String,
    nodes: String,
    seconds: String,
    variation: String,
}

impl ResultTable {
    pub(super) fn new(task: Task, options: &Options) -> Self {
        let is_mcts = task == Task::Analyze && options.algorithm == Algorithm::Mcts;
        let prunes = options.endgame_confidence.is_some_and(|it| it < Confidence::CERTAIN);
        let is_unsure = task == Task::Analyze || prunes;
        Self { task, is_mcts, is_unsure, file: None, totals: Totals::default() }
    }

    /// Prints a row for each reported move. The first also describes the search.
    pub(super) fn print(
        &mut self,
        place: &Place,
        record: &Record,
        report: &Report,
        verdict: &Verdict,
    ) -> io::Result<()> {
        if self.totals.positions == 0 {
            self.print_row(&self.heading())?;
        }
        if place.is_one_of_several
            && self.file.replace(place.file.clone()).as_ref() != Some(&place.file)
        {
            print_line(format_args!("{}:", place.file))?;
        }
        self.totals.add(record, report, verdict);

        let mut rows = report.lines().iter().map(|line| self.move_row(record, report, line));
        let first = rows.next().unwrap_or_else(|| self.finished_game(report));
        self.print_row(&Row {
            line: record.line.to_string(),
            empties: record.game.position().empties().to_string(),
            depth: report.depth().to_string(),
            nodes: HumanCount(report.nodes()).to_string(),
            seconds: seconds(report.elapsed()),
            ..first
        })?;
        rows.try_for_each(|row| self.print_row(&row))
    }

    /// Searches that ran side by side took no longer together than the whole `run`.
    pub(super) fn print_totals(self, run: Duration) -> io::Result<()> {
        let Totals { positions, nodes, time, .. } = self.totals;
        let time = time.min(run);
        if positions > 1 {
            let speed = (nodes as f64 / time.as_secs_f64().max(f64::EPSILON)) as u64;
            self.print_row(&Row {
                line: "total".into(),
                nodes: HumanCount(nodes).to_string(),
                seconds: seconds(time),
                variation: format!("{} nodes/s", HumanCount(speed)),
                ..Row::default()
            })?;
        }
        self.totals.remarks(self.task).iter().try_for_each(print_line)
    }

    fn heading(&self) -> Row {
        Row {
            line: "line".into(),
            empties: "empties".into(),
            choice: "move".into(),
            score: "score".into(),
            known: "known".into(),
            depth: "depth".into(),
            certainty: if self.is_mcts { "win rate" } else { "confidence" }.into(),
            range: "range".into(),
            chances: "win/draw/loss".into(),
            visits: "visits".into(),
            nodes: "nodes".into(),
            seconds: "seconds".into(),
            variation: "variation".into(),
        }
    }

    fn move_row(&self, record: &Record, report: &Report, line: &Line) -> Row {
        let outcome = check::outcome(report, Some(line)).filter(|_| self.task == Task::WinLossDraw);
        let known = check::known_score(&record.known, line.first_move());
        let variation = line.moves().iter().take(LONGEST_VARIATION).map(Move::to_string);
        let [win, draw, loss] = line.chances().in_parts_of(100);
        Row {
            choice: line.first_move().to_string(),
            score: outcome.map_or_else(|| check::score_text(line), str::to_owned),
            known: known.map(|known| known.to_string()).unwrap_or_default(),
            certainty: certainty(report, line),
            range: format!("{:+}..{:+}", line.range().start(), line.range().end()),
            chances: format!("{win}/{draw}/{loss}"),
            visits: line
                .samples
                .map(|samples| HumanCount(samples.visits).to_string())
                .unwrap_or_default(),
            variation: variation.collect::<Vec<_>>().join(" "),
            ..Row::default()
        }
    }

    fn finished_game(&self, report: &Report) -> Row {
        Row {
            choice: "none".into(),
            score: report.score().to_string(),
            certainty: if self.is_mcts { "" } else { "exact" }.into(),
            variation: "the game is over".into(),
            ..Row::default()
        }
    }

    fn print_row(&self, row: &Row) -> io::Result<()> {
        let Row {
            line,
            empties,
            choice,
            score,
            known,
            depth,
            certainty,
            range,
            chances,
            visits,
            nodes,
            seconds,
            variation,
        } = row;
        let visits = if self.is_mcts { format!("{visits:>12} ") } else { String::new() };
        let sureness =
            if self.is_unsure { format!("{range:>8} {chances:>13} ") } else { String::new() };
        print_line(format_args!(
            "{line:>5} {empties:>7} {choice:>5} {score:>7} {known:>5} {depth:>5} {certainty:>10} \
             {sureness}{visits}{nodes:>15} {seconds:>8}  {variation}"
        ))
    }
}

impl Totals {
    fn add(&mut self, record: &Record, report: &Report, verdict: &Verdict) {
        self.positions += 1;
        self.nodes += report.nodes();
        self.time += report.elapsed();
        self.short_of_the_end += u64::from(!report.reaches_end());

        let Some(best) =
            record.known.iter().map(|&(_, score)| score).max_by_key(|score| score.value)
        else {
            return;
        };
        let chosen =
            report.best_move().and_then(|chosen| check::known_score(&record.known, chosen));
        self.known += 1;
        self.agreed += u64::from(*verdict == Verdict::Agreed);
        self.missed += u64::from(matches!(verdict, Verdict::Missed(_)));
        self.best_moves += u64::from(chosen == Some(best));
        self.score_error += (report.score().discs() - best.discs()).abs();
    }

    fn remarks(&self, task: Task) -> Vec<String> {
        let Self { positions, short_of_the_end, known, agreed, missed, best_moves, .. } = *self;
        let mut remarks = Vec::new();
        if task != Task::Analyze && short_of_the_end > 0 {
            remarks
                .push(format!("Not solved within the limits: {short_of_the_end} of {positions}."));
        }
        if task == Task::Analyze && known > 0 {
            let (error, share) =
                (self.score_error / known as f64, best_moves as f64 / known as f64);
            remarks.push(format!(
                "Against the known scores: mean error {error:.2} discs, \
                 a best move in {best_moves} of {known} ({:.1}%).",
                100.0 * share
            ));
        }
        if task != Task::Analyze && known > 0 || missed > 0 {
            let unchecked = match known - agreed - missed {
                0 => String::new(),
                count => format!(", {count} not checked"),
            };
            remarks.push(format!("Known scores: {agreed} right, {missed} missed{unchecked}."));
        }
        remarks
    }
}

fn certainty(report: &Report, line: &Line) -> String {
    match line.samples {
        _ if line.score().is_exact() => "exact".into(),
        Some(samples) => samples.win_rate.map_or("prior".into(), |rate| format!("{rate:.1}%")),
        None if report.is_proven() => "proven".into(),
        None => format!("{}%", report.confidence()),
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
