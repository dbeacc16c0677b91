//! What a confidence saves and loses at one depth: its row, its plot and the choice among them.

use std::io;

use serde::Serialize;

use super::advice::{Choice, list};
use super::interval::Figure;
use super::margins::Margins;
use super::phase::Phase;
use super::rows::{Figures, Row, by_confidence};
use crate::cli::measure::yardstick::{Grade, Mark};
use crate::cli::output::{Number, print_json, print_line, rounded};
use crate::cli::plot::{Axis, Panel, Point, Series};
use crate::score::Confidence;

#[derive(Clone, Copy)]
pub(super) struct Trade {
    grade: Grade,
    positions: usize,
    speedup: f64,
    margins: Margins,
    same_move: Option<Figure>,
    loss: Figure,
    error: Figure,
}

impl Trade {
    pub(super) fn new(marks: &[Mark], unpruned: &[Mark], margins: Margins) -> Self {
        let grade = Grade::of(marks);
        Self {
            grade,
            positions: marks.len(),
            speedup: Grade::of(unpruned).seconds / grade.seconds,
            margins,
            same_move: Figure::share(marks.iter().map(|mark| mark.loss == 0.0)),
            loss: Figure::mean_size(marks.iter().map(|mark| mark.loss)),
            error: Figure::mean_size(marks.iter().map(|mark| mark.error)),
        }
    }
}

#[derive(Serialize)]
struct Json {
    within_margin: Option<f64>,
    wrong_cuts: Option<f64>,
    nodes: u64,
    seconds: f64,
    speedup: f64,
    same_move: f64,
    mean_loss: f64,
    mean_error: f64,
    positions: usize,
    samples: usize,
    within_margin_95: Option<[f64; 2]>,
    wrong_cuts_95: Option<[f64; 2]>,
    same_move_95: Option<[f64; 2]>,
    mean_loss_95: [f64; 2],
    mean_error_95: [f64; 2],
}

impl Figures for Trade {
    const HEADER: &[&str] = &[
        "within margin",
        "wrong cuts",
        "nodes",
        "seconds",
        "speed-up",
        "same move",
        "discs lost",
        "score error",
        "within, 95%",
        "lost, 95%",
    ];

    fn cells(&self) -> Vec<String> {
        let Self { grade, speedup, margins, same_move, loss, error, .. } = *self;
        let percent =
            |share: Option<Figure>| share.map_or("-".into(), |s| format!("{:.1}%", s.value));
        vec![
            percent(margins.within),
            percent(margins.wrong_cuts),
            indicatif::HumanCount(grade.nodes).to_string(),
            format!("{:.3}", grade.seconds),
            format!("{speedup:.1}"),
            percent(same_move),
            format!("{:.3}", loss.value),
            format!("{:.3}", error.value),
            margins.within.map_or("-".into(), |share| share.span(1)),
            loss.span(2),
        ]
    }

    fn json(&self) -> impl Serialize {
        let Self { grade, positions, speedup, margins, same_move, loss, error } = *self;
        Json {
            within_margin: margins.within.map(|share| share.rounded_value(2)),
            wrong_cuts: margins.wrong_cuts.map(|share| share.rounded_value(2)),
            nodes: grade.nodes,
            seconds: rounded(grade.seconds, 6),
            speedup: rounded(speedup, 2),
            same_move: rounded(grade.same_move, 1),
            mean_loss: loss.rounded_value(4),
            mean_error: error.rounded_value(4),
            positions,
            samples: margins.samples,
            within_margin_95: margins.within.map(|share| share.rounded_interval(2)),
            wrong_cuts_95: margins.wrong_cuts.map(|share| share.rounded_interval(2)),
            same_move_95: same_move.map(|share| share.rounded_interval(1)),
            mean_loss_95: loss.rounded_interval(4),
            mean_error_95: error.rounded_interval(4),
        }
    }
}

/// The fastest confidence in `phase` whose moves lose at most `allowed` on average.
pub(super) fn fastest_within(rows: &[Row<Trade>], phase: Phase, allowed: f64) -> Choice {
    let rows = rows.iter().filter(|row| row.phase == phase);
    let within = rows.clone().filter(|row| row.figures.loss.value <= allowed);
    let Some(fastest) = within.max_by(|a, b| a.figures.speedup.total_cmp(&b.figures.speedup))
    else {
        return Choice::unmeasured(Confidence::DEFAULT);
    };
    let rivals = rows.filter(|row| row.figures.speedup >= fastest.figures.speedup);
    let unsure = rivals
        .filter(|row| row.confidence != Confidence::CERTAIN && row.figures.loss.may_be(allowed));
    let unsure: Vec<_> = unsure.map(|row| row.confidence).collect();
    let doubt = (!unsure.is_empty()).then(|| {
        format!("the data cannot tell the loss of {} from {allowed} discs", list(&unsure))
    });
    Choice { confidence: fastest.confidence, doubt }
}

/// The answer to `--max-loss` over the whole game.
pub(super) fn recommend(rows: &[Row<Trade>], allowed: f64, as_json: bool) -> io::Result<()> {
    #[derive(Serialize)]
    struct Json {
        max_loss: f64,
        recommended: Number,
        decisive: bool,
    }
    let Choice { confidence, doubt } = fastest_within(rows, Phase::WHOLE_GAME, allowed);
    if as_json {
        let recommended = Number(confidence.percent());
        return print_json(&Json { max_loss: allowed, recommended, decisive: doubt.is_none() });
    }
    let doubt = doubt.map(|doubt| format!(" But {doubt}.")).unwrap_or_default();
    print_line(format!(
        "The fastest confidence that loses at most {allowed} discs a move is {confidence}%.{doubt}"
    ))
}

pub(super) fn panels(rows: &[Row<Trade>]) -> Vec<Panel> {
    let mut by_speed = Vec::new();
    let mut measured =
        vec![Series::line("ideal", [Point::at(50.0, 50.0), Point::at(100.0, 100.0)])];
    for rows in by_confidence(rows) {
        let name = |what: &str| format!("{what} {}", rows[0].phase.legend()).trim_end().to_owned();
        let errors = rows.iter().map(|Row { confidence, figures, .. }| {
            Point::at(figures.speedup, figures.error.value).labelled(format!("{confidence}%"))
        });
        let losses = rows.iter().map(|row| Point::at(row.figures.speedup, row.figures.loss.value));
        by_speed.push(Series::line(&name("score error"), errors));
        by_speed.push(Series::line(&name("lost by the move"), losses));
        let shares = rows.iter().filter_map(|row| {
            let within = row.figures.margins.within?;
            Some(Point::at(row.confidence.percent(), within.value).within(within.interval))
        });
        measured.push(Series::dots(&name("measured"), shares));
    }
    vec![
        Panel {
            title: "Speed against error".into(),
            x: Axis { is_log: true, ..Axis::linear("speed-up over no pruning") },
            y: Axis::linear("discs"),
            series: by_speed,
        },
        Panel {
            title: "Stated against measured confidence".into(),
            x: Axis::linear("stated, %"),
            y: Axis::linear("errors within the margin, %"),
            series: measured,
        },
    ]
}
