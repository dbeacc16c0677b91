//! The numbers that a search deals in, each with a type of its own.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

/// A whole, final disc difference for the mover, from -64 to 64. A real result is always even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Discs(pub i32);

/// A predicted disc difference for the mover, in hundredths of a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Estimate(pub i32);

impl Estimate {
    pub(crate) const PER_DISC: i32 = 100;
    pub(crate) const ZERO: Self = Self(0);
    /// Winning every disc.
    pub(crate) const MAX: Self = Self::discs(64);
    /// A bound that no score reaches. It is an even number of discs, as a solve's bounds must be.
    pub(crate) const INFINITY: Self = Self::discs(66);

    pub(crate) const fn discs(count: i32) -> Self {
        Self(count * Self::PER_DISC)
    }

    /// The nearest estimate, held within the bounds that a window may have.
    pub(crate) fn from_discs(discs: f64) -> Self {
        let hundredths = (discs * f64::from(Self::PER_DISC)).round() as i32;
        Self(hundredths).clamp(-Self::INFINITY, Self::INFINITY)
    }

    pub(crate) fn as_discs(self) -> f64 {
        f64::from(self.0) / f64::from(Self::PER_DISC)
    }

    /// Whether one side takes every disc. The evaluation never says so: only a finished game does.
    pub(crate) fn is_wipe_out(self) -> bool {
        self.0.abs() == Self::MAX.0
    }

    /// The highest possible result of a game that is not above this estimate.
    #[inline(always)]
    pub(crate) fn result_at_most(self) -> Discs {
        Discs(self.0.div_euclid(2 * Self::PER_DISC) * 2)
    }
}

impl From<Discs> for Estimate {
    #[inline(always)]
    fn from(Discs(count): Discs) -> Self {
        Self::discs(count)
    }
}

macro_rules! arithmetic {
    ($($name:ident),*) => {$(
        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl Add for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $name {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }
    )*};
}
arithmetic!(Discs, Estimate);

/// The final disc difference for the mover, with empty squares going to the winner.
///
/// It prints with its sign: `+38` when exact, `-2.50` when estimated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub(crate) value: Estimate,
    exact: bool,
}

impl Score {
    pub(crate) fn exact(discs: Discs) -> Self {
        Self { value: discs.into(), exact: true }
    }

    pub(crate) fn estimated(value: Estimate) -> Self {
        Self { value, exact: false }
    }

    /// The score in discs, from -64 to 64: whole if it is exact, else with up to two decimals.
    pub fn discs(self) -> f64 {
        self.value.as_discs()
    }

    /// Whether the score is proven to the end of the game with no forward pruning.
    pub fn is_exact(self) -> bool {
        self.exact
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.exact { 0 } else { 2 };
        f.pad(&format!("{:+.decimals$}", self.discs()))
    }
}

/// The probability that a shallow search's error lies within ProbCut's margin, from 50% to 100%.
///
/// ```
/// let confidence: outflank::Confidence = "96.5%".parse()?;
/// assert_eq!(confidence.percent(), 96.5);
/// assert!("0.73".parse::<outflank::Confidence>().is_err());
/// # Ok::<(), outflank::ConfidenceError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confidence(
    /// In hundredths of a percent.
    pub(crate) u16,
);

impl Confidence {
    /// 100%: nothing is pruned.
    pub const CERTAIN: Self = Self::whole(100);
    pub(crate) const DEFAULT: Self = Self::whole(73);

    pub(crate) const fn whole(percent: u16) -> Self {
        Self(100 * percent)
    }

    /// The confidence of `percent`, kept to two decimals. Only 100 itself becomes 100.
    ///
    /// # Errors
    /// If `percent` is not from 50 to 100.
    pub fn new(percent: f64) -> Result<Self, ConfidenceError> {
        if !(50.0..=100.0).contains(&percent) {
            return Err(ConfidenceError(()));
        }
        let highest = Self::CERTAIN.0 - u16::from(percent < 100.0);
        Ok(Self(((100.0 * percent).round() as u16).min(highest)))
    }

    /// From 50 to 100.
    pub fn percent(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl FromStr for Confidence {
    type Err = ConfidenceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.strip_suffix('%').unwrap_or(text).trim();
        Self::new(number.parse().map_err(|_| ConfidenceError(()))?)
    }
}

/// The percentage without its sign: `73` or `96.5`.
impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.percent().fmt(f)
    }
}

/// A value that is no percentage from 50 to 100.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a percentage from 50 to 100")]
pub struct ConfidenceError(());

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confidence_outside_the_range_is_refused_with_the_range() {
        for text in ["0.73", "49.99", "101", "NaN", "inf", "", "high"] {
            assert!(text.parse::<Confidence>().unwrap_err().to_string().contains("50 to 100"));
        }
    }

    #[test]
    fn rounding_never_turns_pruning_off() {
        assert_eq!("99.999".parse::<Confidence>().unwrap().percent(), 99.99);
        assert_eq!("100%".parse(), Ok(Confidence::CERTAIN));
    }

    #[test]
    fn estimates_round_down_to_even_results() {
        for (hundredths, discs) in [(0, 0), (199, 0), (200, 2), (-1, -2), (-200, -2)] {
            assert_eq!(Estimate(hundredths).result_at_most(), Discs(discs));
        }
    }
}
