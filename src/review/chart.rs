//! The picture of a review.

use super::judgement::{Judgement, worst_mistakes};
use crate::board::Color;
use crate::plot::{Axis, Panel, Point, Series};

/// The axis spans at least this many discs each way, so that a level game looks level.
const LEAST_SPAN: f64 = 4.0;

/// Black's score after each ply, with the worst mistakes marked.
pub fn chart(title: String, judgements: &[Judgement]) -> Panel {
    let mistakes = |name, side| {
        let marked = |mistake| point(mistake).labelled(mistake.played);
        Series::dots(name, worst_mistakes(judgements, side).into_iter().map(marked))
    };
    let mut series = vec![
        Series::line("Score", judgements.iter().map(point)),
        mistakes("Black's worst moves", Color::Black),
        mistakes("White's worst moves", Color::White),
    ];
    // An empty series keeps its place, and so each side its colour, but leaves the legend.
    series
        .iter_mut()
        .filter(|series| series.points.is_empty())
        .for_each(|series| series.name.clear());
    let y =
        Axis { includes: vec![-LEAST_SPAN, LEAST_SPAN], ..Axis::linear("Black's lead in discs") };
    Panel { title, x: Axis::linear("Ply"), y, series }
}

fn point(judged: &Judgement) -> Point {
    let lead =
        if judged.side() == Color::Black { judged.played_score } else { -judged.played_score };
    Point::at(judged.ply as f64, lead.discs())
}
