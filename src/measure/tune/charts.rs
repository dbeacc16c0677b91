//! The rows of a tuning as pictures.

use super::rows::{Figures, TuneRow};
use crate::measure::figure::Figure;
use crate::plot::{Axis, Panel, Point, Series};

/// The rows of each phase, in the order of their confidences, with the phase's legend.
fn phases(rows: &[TuneRow]) -> impl Iterator<Item = (String, Vec<TuneRow>)> {
    rows.chunk_by(|a, b| a.phase == b.phase).map(Vec::from).map(|mut rows| {
        rows.sort_by_key(|row| row.confidence);
        (rows[0].phase.legend(), rows)
    })
}

fn points(rows: &[TuneRow], figure: fn(&Figures) -> Option<Figure>) -> impl Iterator<Item = Point> {
    rows.iter().filter_map(move |row| {
        let Figure { value, interval } = figure(&row.figures)?;
        Some(Point::at(row.confidence.percent(), value).within(interval))
    })
}

/// A figure over the confidence, with its interval, as a line for each phase.
pub(super) fn by_confidence(
    rows: &[TuneRow],
    title: &str,
    unit: &str,
    figure: fn(&Figures) -> Option<Figure>,
) -> Panel {
    let lines = phases(rows).map(|(legend, rows)| Series::line(&legend, points(&rows, figure)));
    Panel::new(title, Axis::linear("confidence, %"), Axis::linear(unit), lines.collect())
}

pub(super) fn at_depth(rows: &[TuneRow]) -> Vec<Panel> {
    let ideal = Series::line("ideal", [Point::at(50.0, 50.0), Point::at(100.0, 100.0)]);
    let (mut by_speed, mut measured) = (Vec::new(), vec![ideal]);
    for (legend, rows) in phases(rows) {
        let name = |what: &str| format!("{what} {legend}").trim_end().to_owned();
        let errors = rows.iter().filter_map(|TuneRow { confidence, figures: it, .. }| {
            Some(Point::at(it.speedup?, it.mean_error?.value).labelled(format!("{confidence}%")))
        });
        let loss =
            |row: &TuneRow| Some(Point::at(row.figures.speedup?, row.figures.mean_loss?.value));
        by_speed.push(Series::line(&name("score error"), errors));
        by_speed.push(Series::line(&name("lost by the move"), rows.iter().filter_map(loss)));
        measured.push(Series::dots(&name("measured"), points(&rows, |it| it.within_margin)));
    }
    let [discs, stated, within] =
        ["discs", "stated, %", "errors within the margin, %"].map(Axis::linear);
    vec![
        Panel::new("Speed against error", Axis::log("speed-up over no pruning"), discs, by_speed),
        Panel::new("Stated against measured confidence", stated, within, measured),
    ]
}
