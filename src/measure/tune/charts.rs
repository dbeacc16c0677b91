//! The result of a tuning as pictures.

use super::curve::scale;
use super::race::Race;
use super::rows::TuneRow;
use crate::measure::figure::Figure;
use crate::plot::{Axis, Panel, Point, Series};
use crate::score::Confidence;

const MARKS: [u16; 8] = [50, 60, 70, 80, 90, 95, 99, 100];

/// The curve through the settings of `race`, with its best and the span of the good ones.
pub(super) fn curve(race: &Race, rows: &[TuneRow]) -> Panel {
    let (origin, games, (best, good)) = (race.origin(), race.tune.plays_games(), race.result());
    let point = |confidence, lead: Figure| {
        let Figure { value, interval } = match race.tune.tolerance() {
            Some(_) => (-lead).not_below_zero(),
            None if games => lead,
            None => -lead,
        };
        Point::at(scale(confidence), value).within(interval)
    };
    let measured = rows.iter().filter(|row| row.phase == race.phase).map(|row| {
        let speedup = row.figures.get("speedup").and_then(|it| it.as_f64());
        let label = speedup.map_or(row.confidence.to_string(), |times| format!("{times:.0}\u{d7}"));
        point(row.confidence, race.measured_lead(row.confidence).figure()).labelled(label)
    });
    let fitted =
        race.candidates().into_iter().map(|it| point(it, race.curve.lead(it, origin).figure()));
    let name = race.tune.tolerance().map_or("measured", |_| "measured, with the speed-up");
    let mut series = vec![Series::band("fitted, with 95%", fitted), Series::dots(name, measured)];
    let ends = [race.settings[0], Confidence::CERTAIN].map(scale);
    series.extend(
        race.tune.tolerance().map(|loss| Series::line("allowed", ends.map(|x| Point::at(x, loss)))),
    );

    let marks = MARKS.map(|percent| (scale(Confidence::whole(percent)), percent.to_string()));
    let x = Axis {
        marks: marks.into(),
        shaded: Some(good.map(scale)),
        ..Axis::linear("confidence, %")
    };
    let unit = if games { "Elo over" } else { "discs a move lost beyond" };
    let title = format!("Best{}: {best}; good: {} to {}", race.phase.mention(), good[0], good[1]);
    Panel::new(&title, x, Axis::linear(&format!("{unit} {origin}%")), series)
}

/// How far the measured percentages lie from the stated ones.
pub(super) fn margins(rows: &[TuneRow]) -> Panel {
    // Side by side, so that their error bars do not hide each other.
    let kinds =
        [("all nodes", "within_margin", -0.2), ("depth 7 and more", "deep_within_margin", 0.2)];
    let series = kinds.map(|(name, key, aside)| {
        let points = rows.iter().filter_map(|row| {
            let (Figure { value, interval }, stated) = (row.figure(key)?, row.confidence.percent());
            Some(Point::at(stated + aside, value - stated).within(interval.map(|end| end - stated)))
        });
        Series::dots(name, points)
    });
    let y = Axis { includes: vec![-5.0, 5.0], ..Axis::linear("measured less stated, points") };
    Panel::new("Stated against measured confidence", Axis::linear("stated, %"), y, series.into())
}
