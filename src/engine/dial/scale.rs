//! Ratings, and what was measured of the rungs' and the levels'.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::Deserialize;

use super::rung::RUNGS;
use crate::search::Level;

/// The output of `outflank rate --scale --json`.
static SCALE: LazyLock<Vec<ScaleRow>> = LazyLock::new(|| {
    let row = |line| serde_json::from_str(line).expect("the scale is a rating list");
    include_str!("scale.jsonl").lines().map(row).collect()
});

static RUNG_RATINGS: LazyLock<[Elo; RUNGS.len()]> = LazyLock::new(|| {
    std::array::from_fn(|rung| Elo(measured(&Elo::rung_name(rung)).expect("each rung is rated")))
});

#[derive(Deserialize)]
struct ScaleRow {
    name: String,
    elo: f64,
}

fn measured(name: &str) -> Option<u32> {
    SCALE.iter().find(|row| row.name == name).map(|row| row.elo.round() as u32)
}

/// A strength that the engine can [play at](crate::Options::elo).
///
/// A uniformly random mover is 0, and a lead of 191 scores 75% from the built-in openings. These
/// are not the ratings of people.
///
/// ```
/// use outflank::Elo;
///
/// assert_eq!("1200".parse::<Elo>()?.number(), 1200);
/// assert_eq!(Elo::new(Elo::highest().number() + 1), None);
/// # Ok::<(), outflank::EloError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Elo(pub(crate) u32);

impl Elo {
    /// None above the [highest](Self::highest).
    pub fn new(number: u32) -> Option<Self> {
        (number <= Self::highest().0).then_some(Self(number))
    }

    /// The top of the dial: the whole engine, at a fixed number of nodes.
    pub fn highest() -> Self {
        RUNG_RATINGS[RUNGS.len() - 1]
    }

    /// From 0 to the highest.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The ratings at which the dial plays as one rung, and mixes no two. They rise.
    pub(crate) fn rungs() -> &'static [Self] {
        &*RUNG_RATINGS
    }

    /// What the scale calls the rung with this index.
    pub(crate) fn rung_name(index: usize) -> String {
        format!("rung {index}")
    }
}

impl Level {
    /// Its rating without a book, on the scale of [`Elo`]. The dearer levels are not measured.
    pub fn rating(self) -> Option<u32> {
        measured(&format!("level={self}"))
    }
}

impl FromStr for Elo {
    type Err = EloError;

    fn from_str(text: &str) -> Result<Self, EloError> {
        // A rating list gives decimals.
        let number = text.parse::<f64>().ok().filter(|&number| number >= 0.0);
        number.and_then(|number| Self::new(number.round() as u32)).ok_or(EloError(()))
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Text that is no rating on the dial.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a rating from 0 to {}", Elo::highest())]
pub struct EloError(());
