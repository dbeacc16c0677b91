//! The one serialised shape of a [`Report`] and of the values in it, which the program, Python and
//! the page all show. `docs/commands.md` lists the keys.
//!
//! ```
//! use outflank::{Engine, Limits, Options, Position};
//!
//! let report = Engine::new(Options::default())?.search(Position::START, Limits::default().depth(2));
//! let object = serde_json::to_value(&report)?;
//! assert_eq!((&object["depth"], &object["pv"][0]), (&2.into(), &object["move"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::board::{Color, Game, Move, Position, Square};
use crate::score::{Confidence, Score};
use crate::search::{Bound, Chances, Line, Report};

/// A score, a loss or a percentage: at most two decimals, and an integer if it is whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match rounded(self.0, 2) {
            whole if whole.fract() == 0.0 => serializer.serialize_i64(whole as i64),
            value => serializer.serialize_f64(value),
        }
    }
}

/// `value` with at most `decimals` decimals.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

macro_rules! serialize_as {
    ($($type:ty: |$value:ident| $shape:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $shape.serialize(serializer)
            }
        }
    )*};
}
pub(crate) use serialize_as;

serialize_as! {
    Color: |color| color.to_string();
    Square: |square| square.to_string();
    Move: |choice| choice.to_string();
    Position: |position| position.to_string();
    Score: |score| Number(score.discs());
    Confidence: |confidence| Number(confidence.percent());
    Bound: |bound| if *bound == Bound::AtLeast { "lower" } else { "upper" };
    Chances: |chances| Percentages::new(*chances);
    Line: |line| LineKeys::new(line);
    Report: |report| ReportKeys::new(report, report.lines());
}

macro_rules! deserialize_from_text {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}
deserialize_from_text!(Color, Move, Position, Game);

impl<'de> Deserialize<'de> for Confidence {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(name.as_bytes()).ok_or_else(|| de::Error::custom("expected a square"))
    }
}

/// In tenths, which add up to 100.
#[derive(Serialize)]
struct Percentages {
    win: Number,
    draw: Number,
    loss: Number,
}

impl Percentages {
    fn new(chances: Chances) -> Self {
        let [win, draw, loss] =
            chances.in_parts_of(1000).map(|parts| Number(f64::from(parts) / 10.0));
        Self { win, draw, loss }
    }
}

/// Its `moves` are the report's lines, to which a caller may have added keys.
#[derive(Serialize)]
pub(crate) struct ReportKeys<'a, M> {
    position: Position,
    r#move: Option<Move>,
    score: Score,
    exact: bool,
    range: (i32, i32),
    chances: Chances,
    depth: u32,
    /// None under MCTS, which has no such thing.
    confidence: Option<Confidence>,
    nodes: u64,
    seconds: f64,
    pv: &'a [Move],
    moves: M,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
}

impl<'a, M> ReportKeys<'a, M> {
    pub(crate) fn new(report: &'a Report, moves: M) -> Self {
        let best = report.lines().first();
        Self {
            position: report.position(),
            r#move: report.best_move(),
            score: report.score(),
            exact: report.score().is_exact(),
            range: report.range().into_inner(),
            chances: report.chances(),
            depth: report.depth(),
            confidence: best.and_then(Line::samples).is_none().then(|| report.confidence()),
            nodes: report.nodes(),
            seconds: rounded(report.elapsed().as_secs_f64(), 4),
            pv: best.map_or(&[], Line::moves),
            moves,
            bound: best.and_then(Line::bound),
        }
    }
}

#[derive(Serialize)]
struct LineKeys<'a> {
    r#move: Move,
    score: Score,
    exact: bool,
    range: (i32, i32),
    chances: Chances,
    pv: &'a [Move],
    #[serde(flatten)]
    samples: Option<SampleKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Bound>,
}

#[derive(Serialize)]
struct SampleKeys {
    visits: u64,
    win_rate: Option<Number>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    prior: bool,
}

impl<'a> LineKeys<'a> {
    fn new(line: &'a Line) -> Self {
        Self {
            r#move: line.first_move(),
            score: line.score(),
            exact: line.score().is_exact(),
            range: line.range().into_inner(),
            chances: line.chances(),
            pv: line.moves(),
            samples: line.samples().map(|samples| SampleKeys {
                visits: samples.visits,
                win_rate: samples.win_rate.map(Number),
                prior: line.is_prior(),
            }),
            bound: line.bound(),
        }
    }
}
