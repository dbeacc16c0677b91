//! How any way of measuring shows its result.

use std::io;

use serde::Serialize;

use super::advice::Advice;
use super::interval::Figure;
use super::phase::Phase;
use crate::cli::output::{Number, Outcome, print_json, print_line, table};
use crate::cli::plot::{Axis, Panel, Point, Series};
use crate::score::Confidence;

/// What is left to write once the rows are printed.
pub(super) struct Findings {
    pub panels: Vec<Panel>,
    /// The lines for `--samples`.
    pub samples: String,
    pub outcome: Outcome,
}

/// What one way of measuring says of a confidence.
pub(super) trait Figures {
    const HEADER: &[&str];

    fn cells(&self) -> Vec<String>;

    fn json(&self) -> impl Serialize;
}

#[derive(Clone, Copy)]
pub(super) struct Row<F> {
    pub confidence: Confidence,
    pub phase: Phase,
    pub figures: F,
}

#[derive(Serialize)]
struct JsonRow<J> {
    confidence: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    empties: Option<Phase>,
    #[serde(flatten)]
    figures: J,
}

/// Prints `rows`, which come phase by phase: in JSON as they are, or as a table by confidence.
pub(super) fn print<F: Figures>(rows: &[Row<F>], as_json: bool) -> io::Result<()> {
    if as_json {
        return rows.iter().try_for_each(|Row { confidence, phase, figures }| {
            let (confidence, empties) = (Number(confidence.percent()), phase.if_part());
            print_json(&JsonRow { confidence, empties, figures: figures.json() })
        });
    }
    let by_phase = rows.iter().any(|row| row.phase.if_part().is_some());
    let keys: &[&str] = if by_phase { &["empties", "confidence"] } else { &["confidence"] };
    let mut table = table(&[keys, F::HEADER].concat());
    for row in by_confidence(rows).into_iter().flatten() {
        let phase = row.phase.if_part().map(|phase| phase.to_string());
        let keys = phase.into_iter().chain([format!("{}%", row.confidence)]);
        table.add_row(keys.chain(row.figures.cells()));
    }
    print_line(table)
}

pub(super) fn print_advice(advice: &Advice, as_json: bool) -> io::Result<()> {
    if as_json { print_json(advice) } else { print_line(format_args!("\n{advice}")) }
}

/// The rows of each phase, in the order of their confidences.
pub(super) fn by_confidence<F>(rows: &[Row<F>]) -> Vec<Vec<&Row<F>>> {
    let phases = rows.chunk_by(|a, b| a.phase == b.phase).map(Vec::from_iter);
    let mut phases: Vec<_> = phases.collect();
    phases.iter_mut().for_each(|rows| rows.sort_by_key(|row| row.confidence));
    phases
}

/// A figure over the confidence, with its interval, as a line for each phase.
pub(super) fn panel<F>(
    rows: &[Row<F>],
    title: &str,
    unit: &str,
    figure: fn(&F) -> Figure,
) -> Panel {
    let line = |rows: Vec<&Row<F>>| {
        let points = rows.iter().map(|row| {
            let Figure { value, interval } = figure(&row.figures);
            Point::at(row.confidence.percent(), value).within(interval)
        });
        Series::line(&rows[0].phase.legend(), points)
    };
    Panel {
        title: title.into(),
        x: Axis::linear("confidence, %"),
        y: Axis::linear(unit),
        series: by_confidence(rows).into_iter().map(line).collect(),
    }
}
