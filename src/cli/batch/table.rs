//! The answers of `solve` and `analyze` for people. Columns have fixed widths, so that each row
//! can be printed as soon as it is ready.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use indicatif::HumanCount;

use crate::cli::output::{cell, print_line};
use crate::formats::Place;
use crate::problem::{Answer, Totals};
use crate::{Algorithm, Confidence, Line, Move, Options};

/// As much of a variation as fits a row of 120 columns.
const LONGEST_VARIATION: usize = 6;

/// A column's heading and width.
type Column = (&'static str, usize);

const LINE: Column = ("line", 5);
const EMPTIES: Column = ("empties", 7);
const MOVE: Column = ("move", 5);
const SCORE: Column = ("score", 7);
const KNOWN: Column = ("known", 5);
const DEPTH: Column = ("depth", 5);
const CONFIDENCE: Column = ("confidence", 10);
const WIN_RATE: Column = ("win rate", 10);
const RANGE: Column = ("range", 8);
const CHANCES: Column = ("win/draw/loss", 13);
const VISITS: Column = ("visits", 12);
const NODES: Column = ("nodes", 15);
const SECONDS: Column = ("seconds", 8);

pub(super) struct ResultTable {
    is_solve: bool,
    /// All but the variation, which comes last and has no width.
    columns: Vec<Column>,
    /// That of the last row. Among several files, each one's name heads its rows.
    file: Option<Arc<str>>,
    totals: Totals,
}

impl ResultTable {
    pub(super) fn new(is_solve: bool, options: &Options) -> Self {
        let is_mcts = !is_solve && options.algorithm == Algorithm::Mcts;
        let prunes = options.endgame_confidence.is_some_and(|it| it < Confidence::CERTAIN);
        let mut columns = vec![LINE, EMPTIES, MOVE, SCORE, KNOWN, DEPTH];
        columns.push(if is_mcts { WIN_RATE } else { CONFIDENCE });
        if !is_solve || prunes {
            columns.extend([RANGE, CHANCES]);
        }
        columns.extend(is_mcts.then_some(VISITS).into_iter().chain([NODES, SECONDS]));
        Self { is_solve, columns, file: None, totals: Totals::default() }
    }

    /// Prints a row for each reported move. The first also describes the search.
    pub(super) fn print(&mut self, place: &Place, answer: &Answer) -> io::Result<()> {
        if self.totals.positions == 0 {
            self.print_row(
                &Vec::from_iter(self.columns.iter().map(|&it| (it, it.0.into()))),
                "variation",
            )?;
        }
        let last_file = self.file.replace(Arc::clone(&place.file));
        if place.is_one_of_several && last_file != self.file {
            print_line(format_args!("{}:", cell(&place.file)))?;
        }
        self.totals.add(answer);

        let report = &answer.report;
        let mut cells = vec![
            (LINE, place.line.to_string()),
            (EMPTIES, report.position().empties().to_string()),
            (DEPTH, report.depth().to_string()),
            (NODES, HumanCount(report.nodes()).to_string()),
            (SECONDS, seconds(report.elapsed())),
        ];
        if report.lines().is_empty() {
            let score = report.score().to_string();
            cells.extend([(MOVE, "none".into()), (SCORE, score), (CONFIDENCE, "exact".into())]);
            return self.print_row(&cells, "the game is over");
        }
        let mark = match answer.is_solved {
            _ if answer.is_interrupted => Some("(interrupted)".into()),
            Some(false) => Some("(not solved)".into()),
            _ => None,
        };
        report.lines().iter().try_for_each(|line| {
            let variation = line.moves().iter().take(LONGEST_VARIATION).map(Move::to_string);
            cells.extend(move_cells(answer, line));
            self.print_row(
                &std::mem::take(&mut cells),
                &Vec::from_iter(variation.chain(mark.clone())).join(" "),
            )
        })
    }

    /// Searches that ran side by side took no longer together than the whole `run`.
    pub(super) fn print_totals(self, run: Duration) -> io::Result<()> {
        let Totals { positions, nodes, unsolved, known, agreed, missed, best_moves, .. } =
            self.totals;
        let time = self.totals.time.min(run);
        if positions > 1 {
            let speed = HumanCount((nodes as f64 / time.as_secs_f64().max(f64::EPSILON)) as u64);
            let nodes = HumanCount(nodes).to_string();
            let cells = [(LINE, "total".into()), (NODES, nodes), (SECONDS, seconds(time))];
            self.print_row(&cells, &format!("{speed} nodes/s"))?;
        }
        if unsolved > 0 {
            print_line(format_args!("Not solved within the limits: {unsolved} of {positions}."))?;
        }
        if !self.is_solve && known > 0 {
            let error = self.totals.score_error / known as f64;
            let percent = 100.0 * best_moves as f64 / known as f64;
            print_line(format_args!(
                "Against the known scores: mean error {error:.2} discs, \
                 a best move in {best_moves} of {known} ({percent:.1}%)."
            ))?;
        }
        if self.is_solve && known > 0 || missed > 0 {
            let unchecked = match known - agreed - missed {
                0 => String::new(),
                count => format!(", {count} not checked"),
            };
            print_line(format_args!("Known scores: {agreed} right, {missed} missed{unchecked}."))?;
        }
        Ok(())
    }

    /// Leaves out the `cells` whose columns this table does not have.
    fn print_row(&self, cells: &[(Column, String)], variation: &str) -> io::Result<()> {
        let padded = |&column: &Column| {
            let text = cells.iter().find(|(its, _)| *its == column).map_or("", |(_, text)| text);
            format!("{text:>0$} ", column.1)
        };
        print_line(format_args!(
            "{} {variation}",
            String::from_iter(self.columns.iter().map(padded))
        ))
    }
}

fn move_cells(answer: &Answer, line: &Line) -> [(Column, String); 8] {
    let (report, samples, is_exact) = (&answer.report, line.samples(), line.score().is_exact());
    let [win, draw, loss] = line.chances().in_parts_of(100);
    let certainty = match samples.map(|samples| samples.win_rate) {
        _ if is_exact => "exact".into(),
        Some(Some(win_rate)) => format!("{win_rate:.1}%"),
        Some(None) => "prior".into(),
        None if report.is_proven() => "proven".into(),
        None => format!("{}%", report.confidence()),
    };
    let known = answer.known_score(line.first_move());
    [
        (MOVE, line.first_move().to_string()),
        (SCORE, answer.outcome(line.score()).map_or_else(|| line.score_text(), str::to_owned)),
        (KNOWN, known.map(|known| known.to_string()).unwrap_or_default()),
        (CONFIDENCE, certainty.clone()),
        (WIN_RATE, certainty),
        (RANGE, format!("{:+}..{:+}", line.range().start(), line.range().end())),
        (CHANCES, format!("{win}/{draw}/{loss}")),
        (VISITS, samples.map(|it| HumanCount(it.visits).to_string()).unwrap_or_default()),
    ]
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
