//! What a line of a proof says about a score.

use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use crate::score::Discs;

const WIPE_OUT: Discs = Discs(64);

/// The scores from `lower` to `upper`, written `+4`, `>=+4` or `<=+4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub lower: Discs,
    pub upper: Discs,
}

impl Interval {
    pub(super) const ANY: Self = Self { lower: Discs(-WIPE_OUT.0), upper: WIPE_OUT };

    pub(super) fn exactly(score: Discs) -> Self {
        Self { lower: score, upper: score }
    }

    /// The statements that say this much, the lower bound first.
    pub(super) fn statements(self) -> impl Iterator<Item = Statement> {
        let lower = (self.lower > -WIPE_OUT).then_some(Statement::AtLeast(self.lower.0));
        let upper = (self.upper < WIPE_OUT).then_some(Statement::AtMost(self.upper.0));
        lower.into_iter().chain(upper)
    }
}

impl FromStr for Interval {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        if !word.starts_with(['<', '>']) {
            return score(word).map(Discs).map(Self::exactly);
        }
        Ok(match word.parse()? {
            Statement::AtLeast(score) => Self { lower: Discs(score), ..Self::ANY },
            Statement::AtMost(score) => Self { upper: Discs(score), ..Self::ANY },
        })
    }
}

/// One bound on the mover's score, in discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Statement {
    AtLeast(i32),
    AtMost(i32),
}

impl Statement {
    pub(super) fn holds_for(self, Discs(score): Discs) -> bool {
        match self {
            Self::AtLeast(bound) => score >= bound,
            Self::AtMost(bound) => score <= bound,
        }
    }
}

/// The same fact, said of the other player.
impl Neg for Statement {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::AtLeast(score) => Self::AtMost(-score),
            Self::AtMost(score) => Self::AtLeast(-score),
        }
    }
}

impl FromStr for Statement {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.split_at_checked(2) {
            Some((">=", number)) => score(number).map(Self::AtLeast),
            Some(("<=", number)) => score(number).map(Self::AtMost),
            _ => Err(format!("{word:?} is not a bound, such as >=+4 or <=-2")),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(score) => write!(f, ">={score:+}"),
            Self::AtMost(score) => write!(f, "<={score:+}"),
        }
    }
}

fn score(word: &str) -> Result<i32, String> {
    let is_possible = |score: &i32| (-WIPE_OUT.0..=WIPE_OUT.0).contains(score) && score % 2 == 0;
    let score = word.parse().ok().filter(is_possible);
    score.ok_or_else(|| format!("{word:?} is not a score; expected an even number from -64 to 64"))
}
