//! Charts as SVG: one panel, or several side by side.

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, DefaultFormatting, KeyPointHint, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::json::rounded;

const FONT: &str = "sans-serif";
const HEIGHT: u32 = 440;
const PANEL_WIDTH: u32 = 560;
const LONE_PANEL_WIDTH: u32 = 880;
const MOST_COLUMNS: usize = 3;

/// The share of the data's range that is left free on each side of it.
const PADDING: f64 = 0.07;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b, X> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<X, RangedCoordf64>>;

/// One chart.
#[derive(Clone, Debug)]
pub struct Panel {
    /// Written above it.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis, which is linear.
    pub y: Axis,
    /// Each gets a colour by its place.
    pub series: Vec<Series>,
}

/// One axis of a chart.
#[derive(Clone, Debug)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// Whether its scale is logarithmic.
    pub is_log: bool,
    /// Values that the axis shows whatever the data, such as 0.
    pub includes: Vec<f64>,
    /// For a horizontal axis with a scale of its own: the places to mark, with their labels.
    pub marks: Vec<(f64, String)>,
    /// A span of a horizontal axis to stand out.
    pub shaded: Option<[f64; 2]>,
}

/// Points of one colour.
#[derive(Clone, Debug)]
pub struct Series {
    /// A series without a name stays out of the legend.
    pub name: String,
    /// In the order of the line.
    pub points: Vec<Point>,
    style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Dots,
    Line,
    Band,
}

/// A linear axis that is marked at the given places.
struct Marked(RangedCoordf64, Vec<f64>);

impl Ranged for Marked {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.0.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.1.iter().copied().filter(|place| self.range().contains(place)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.0.range()
    }
}

/// A point. One that its axes cannot show, such as 0 on a logarithmic one, is left out.
#[derive(Clone, Debug)]
pub struct Point {
    x: f64,
    y: f64,
    label: String,
    /// The ends of an error bar.
    interval: Option<[f64; 2]>,
}

/// The picture of `panels`, side by side in rows of three.
pub fn svg(panels: &[Panel]) -> io::Result<String> {
    let columns = panels.len().clamp(1, MOST_COLUMNS);
    let rows = panels.len().div_ceil(columns).max(1);
    let width = LONE_PANEL_WIDTH.max(PANEL_WIDTH * columns as u32);
    let mut text = String::new();
    let draw = |page: Area| {
        page.fill(&WHITE)?;
        let mut areas = panels.iter().zip(page.split_evenly((rows, columns)));
        areas.try_for_each(|(panel, area)| panel.draw(&area))?;
        page.present()
    };
    draw(SVGBackend::with_string(&mut text, (width, HEIGHT * rows as u32)).into_drawing_area())
        .map_err(io::Error::other)?;
    // The backend escapes markup, but XML has no way to write these at all.
    text.retain(|c| c == '\n' || !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'));
    Ok(text)
}

impl Panel {
    /// A chart of `series`.
    pub fn new(title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { title: title.into(), x, y, series }
    }

    fn draw(&self, area: &Area) -> Drawn {
        let points = || self.series.iter().flat_map(|series| self.visible(series));
        let x = self.x.range(points().map(|point| point.x));
        let y = self.y.range(points().flat_map(|point| point.interval.unwrap_or([point.y; 2])));
        match Vec::from_iter(self.x.marks.iter().map(|mark| mark.0)) {
            _ if self.x.is_log => self.draw_on(area, x.log_scale(), y),
            marks if marks.is_empty() => self.draw_on(area, x, y),
            marks => self.draw_on(area, Marked(x.into(), marks), y),
        }
    }

    fn draw_on<X>(&self, area: &Area, x: X, y: Range<f64>) -> Drawn
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 20))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(x, y.clone())?;
        chart.draw_series(self.x.shaded.map(|[from, to]| {
            Rectangle::new([(from, y.start), (to, y.end)], COLORS[2].mix(0.12).filled())
        }))?;
        let mark =
            |at: &f64| self.x.marks.iter().find(|mark| mark.0 == *at).map(|mark| mark.1.clone());
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 14))
            .axis_desc_style((FONT, 16))
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_label_formatter(&|at| mark(at).unwrap_or_else(|| tick_label(at)))
            .y_label_formatter(&tick_label)
            .draw()?;
        for (series, &color) in self.series.iter().zip(COLORS.iter().cycle()) {
            self.draw_series(&mut chart, series, color)?;
        }
        if self.series.iter().any(|series| !series.name.is_empty()) {
            let corner = self.emptiest_corner(&chart);
            chart
                .configure_series_labels()
                .position(corner)
                .label_font((FONT, 14))
                .background_style(WHITE.mix(0.85))
                .border_style(BLACK.mix(0.3))
                .draw()?;
        }
        Ok(())
    }

    fn draw_series(
        &self,
        chart: &mut Chart<impl Ranged<ValueType = f64>>,
        series: &Series,
        color: RGBColor,
    ) -> Drawn {
        let radius = if series.style == Style::Dots { 4 } else { 2 };
        if series.style != Style::Dots {
            let path = self.visible(series).map(|point| (point.x, point.y));
            chart.draw_series(LineSeries::new(path, color.stroke_width(2)))?;
        }
        let bars = self.visible(series).filter_map(|it| Some(it.interval?.map(|end| (it.x, end))));
        let bars = Vec::from_iter(bars);
        if series.style == Style::Band {
            let outline = bars.iter().map(|bar| bar[0]).chain(bars.iter().rev().map(|bar| bar[1]));
            chart.draw_series([Polygon::new(Vec::from_iter(outline), color.mix(0.15))])?;
        } else {
            chart.draw_series(bars.into_iter().map(|bar| PathElement::new(bar, color.mix(0.6))))?;
        }
        let labelled = self.visible(series).filter(|point| !point.label.is_empty());
        chart.draw_series(labelled.map(|point| {
            let label =
                Text::new(point.label.clone(), (6, -14), (FONT, 14).into_font().color(&color));
            EmptyElement::at((point.x, point.y)) + label
        }))?;
        let dot = |point: &Point| Circle::new((point.x, point.y), radius, color.filled());
        let dotted = self.visible(series).filter(|_| series.style != Style::Band);
        let drawn = chart.draw_series(dotted.map(dot))?;
        if !series.name.is_empty() {
            drawn
                .label(&series.name)
                .legend(move |(x, y)| Circle::new((x + 10, y), 4, color.filled()));
        }
        Ok(())
    }

    /// Where the legend hides the fewest points.
    fn emptiest_corner(&self, chart: &Chart<impl Ranged<ValueType = f64>>) -> SeriesLabelPosition {
        use SeriesLabelPosition::{LowerLeft, LowerRight, UpperLeft, UpperRight};
        let (across, down) = chart.plotting_area().get_pixel_range();
        let third =
            |at: i32, range: &Range<i32>| 3 * (at - range.start) / range.len().max(1) as i32;
        let cells: Vec<_> = (self.series.iter().flat_map(|series| self.visible(series)))
            .map(|point| chart.backend_coord(&(point.x, point.y)))
            .map(|(x, y)| (third(x, &across).min(2), third(y, &down).min(2)))
            .collect();
        [((0, 0), UpperLeft), ((2, 0), UpperRight), ((0, 2), LowerLeft), ((2, 2), LowerRight)]
            .into_iter()
            .min_by_key(|(corner, _)| cells.iter().filter(|&cell| cell == corner).count())
            .map_or(UpperLeft, |(_, position)| position)
    }

    fn visible<'a>(&'a self, series: &'a Series) -> impl Iterator<Item = &'a Point> {
        series.points.iter().filter(|point| self.x.can_show(point.x) && point.y.is_finite())
    }
}

impl Axis {
    /// An axis that spans its data.
    pub fn linear(label: &str) -> Self {
        let (includes, marks) = Default::default();
        Self { label: label.to_owned(), is_log: false, includes, marks, shaded: None }
    }

    /// The same on a logarithmic scale.
    pub fn log(label: &str) -> Self {
        Self { is_log: true, ..Self::linear(label) }
    }

    fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.is_log)
    }

    /// A little more than `values` span; on a logarithmic axis, whole powers of ten.
    fn range(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let values = values.chain(self.includes.iter().copied());
        let (low, high) = values
            .map(|value| if self.is_log { value.log10() } else { value })
            .filter(|value| value.is_finite())
            .map(|value| (value, value))
            .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
            .unwrap_or_default();
        let padding = if high > low { PADDING * (high - low) } else { 1.0 };
        if self.is_log {
            10_f64.powf(low.floor())..10_f64.powf((high + padding).ceil())
        } else {
            low - padding..high + padding
        }
    }
}

impl Series {
    /// Points that a line joins.
    pub fn line(name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name: name.to_owned(), style: Style::Line, points: points.into_iter().collect() }
    }

    /// Points on their own.
    pub fn dots(name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self { style: Style::Dots, ..Self::line(name, points) }
    }

    /// A curve, whose intervals form a band around it.
    pub fn band(name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self { style: Style::Band, ..Self::line(name, points) }
    }
}

impl Point {
    /// A bare point.
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, label: String::new(), interval: None }
    }

    /// With an error bar, if `interval` has both ends.
    pub fn within(self, interval: [f64; 2]) -> Self {
        Self { interval: interval.iter().all(|end| end.is_finite()).then_some(interval), ..self }
    }

    /// With `label` written beside it.
    pub fn labelled(self, label: impl ToString) -> Self {
        Self { label: label.to_string(), ..self }
    }
}

/// `0.25`, `40`, `100k` or `2.5M`.
fn tick_label(value: &f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        units.into_iter().find(|(unit, _)| value.abs() >= *unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", rounded(value / unit, 6))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn panel(text: &str, is_log: bool, values: &[f64]) -> Panel {
        let points = values.iter().map(|&value| Point::at(value, value).labelled(text));
        let series = vec![Series::line(text, points.clone()), Series::dots("", points)];
        Panel::new(text, Axis { is_log, ..Axis::linear(text) }, Axis::linear(text), series)
    }

    #[test]
    fn every_text_is_escaped() {
        let picture = svg(&[panel("<b>&\u{1}", false, &[1.0])]).unwrap();
        // The title, two axes, the legend and two points.
        assert_eq!(picture.matches("&lt;b&gt;&amp;\n").count(), 6);
    }

    #[test]
    fn points_that_an_axis_cannot_show_are_left_out() {
        let dots = |is_log, values: &[f64]| {
            let legend_dots = 1;
            let picture = svg(&[panel("name", is_log, values)]).unwrap();
            (picture.matches("<circle").count() - legend_dots) / 2
        };
        let values = [f64::NAN, f64::INFINITY, -1.0, 0.0, 3.0];
        assert_eq!([dots(false, &values), dots(true, &values)], [3, 1]);
        assert_eq!([dots(false, &[]), dots(true, &[])], [0, 0]);
    }

    #[test]
    fn panels_stand_side_by_side_each_with_its_own_axes() {
        let panels = [panel("left", false, &[0.0, 0.5]), panel("right", true, &[20.0, 3e6])];
        let picture = svg(&panels).unwrap();
        assert!(picture.starts_with("<svg width=\"1120\""));
        assert!(["\n0.3\n", "\n100k\n", "\n1M\n"].iter().all(|tick| picture.contains(tick)));
    }
}
