//! Line charts that take the width and the colours of the page, as those of `plot` cannot.

use super::markup::{count, figure};

/// The style sheet has so many colours.
pub(super) const MOST_CURVES: usize = 8;
/// An axis has at most so many steps.
const STEPS: f64 = 7.0;

pub(super) struct Curve {
    /// In HTML.
    pub name: String,
    /// Decides its colour.
    pub place: usize,
    pub points: Vec<[f64; 2]>,
    /// The outline of a band around it, if it has one.
    pub band: Vec<[f64; 2]>,
}

/// Nothing unless a curve has two points. The vertical axis takes in `floor`.
pub(super) fn chart(curves: &[Curve], [across, up]: [&str; 2], floor: Option<f64>) -> String {
    let curves = Vec::from_iter(curves.iter().filter(|curve| curve.points.len() > 1));
    if curves.is_empty() {
        return String::new();
    }
    let all = || curves.iter().flat_map(|curve| curve.points.iter().chain(&curve.band));
    let x = Scale::new(all().map(|point| point[0]).chain([0.0]), 1.0);
    let y = Scale::new(all().map(|point| point[1]).chain(floor), 1e-3);
    let path = |points: &[[f64; 2]]| {
        let pair = |&[a, b]: &[f64; 2]| format!("{:.2},{:.2} ", x.percent(a), 100.0 - y.percent(b));
        String::from_iter(points.iter().map(pair))
    };
    let [mut axes, mut lines, mut legend] = [const { String::new() }; 3];
    for (at, label) in y.ticks().map(|(percent, label)| (100.0 - percent, label)) {
        axes += &format!("<line x2=100% y1={at:.2}% y2={at:.2}% />");
        axes += &format!("<text class=up x=-6 y={at:.2}%>{label}</text>");
    }
    for (at, label) in x.ticks() {
        axes += &format!("<text x={at:.2}% y=100% dy=18>{label}</text>");
    }
    for Curve { name, place, points, band } in &curves {
        let (band, points) = (path(band), path(points));
        lines += &format!(
            "<g class=c{place}><polygon points='{band}'/><polyline points='{points}'/></g>"
        );
        legend += &format!("<li><i class=c{place}></i>{name}</li>");
    }
    format!(
        "<figure class=chart><p>{up}</p><svg role=img aria-label='{up} by {across}'>{axes}\
         <svg viewBox='0 0 100 100' preserveAspectRatio=none>{lines}</svg></svg>\
         <p class=across>{across}</p><ul class=legend>{legend}</ul></figure>\n"
    )
}

/// An axis from one round number to another.
struct Scale {
    step: f64,
    /// In steps.
    first: f64,
    steps: f64,
}

impl Scale {
    fn new(values: impl Iterator<Item = f64>, least_step: f64) -> Self {
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let rough = if high > low { ((high - low) / STEPS).max(least_step) } else { 1.0 };
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * unit);
        let first = (low / step).floor();
        Self { step, first, steps: ((high / step).ceil() - first).max(1.0) }
    }

    fn percent(&self, value: f64) -> f64 {
        100.0 * (value / self.step - self.first) / self.steps
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=self.steps as u32).map(|index| {
            let value = (self.first + f64::from(index)) * self.step;
            let label = match self.step {
                ..5000.0 => figure(value, (-self.step.log10().floor()).max(0.0) as i32),
                _ if value == 0.0 => "0".into(),
                _ => count(value / 1000.0) + "k",
            };
            (self.percent(value), label)
        })
    }
}
