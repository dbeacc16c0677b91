//! A confidence for each phase of the game.

use std::fmt;
use std::str::FromStr;

use crate::score::Confidence;

/// Confidences that take over as the board fills. Each holds from its number of empty squares at
/// the root on; before the first, the engine's own confidence does.
///
/// ```
/// let schedule: outflank::ConfidenceSchedule = "50:65,28:90".parse()?;
/// assert_eq!(schedule.at(55), None);
/// assert_eq!(schedule.at(28), Some("90".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConfidenceSchedule(
    /// In the order of the game.
    Vec<(u32, Confidence)>,
);

impl ConfidenceSchedule {
    /// The confidence with `empties` empty squares, if the schedule has begun by then.
    pub fn at(&self, empties: u32) -> Option<Confidence> {
        self.0.iter().rfind(|&&(from, _)| empties <= from).map(|&(_, confidence)| confidence)
    }
}

impl FromStr for ConfidenceSchedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if ["", "none", "<empty>"].iter().any(|word| text.trim().eq_ignore_ascii_case(word)) {
            return Ok(Self::default());
        }
        let read = |phase: &str| {
            let (from, confidence) = phase.split_once(':')?;
            let from = from.trim().parse().ok().filter(|from| (1..=64).contains(from))?;
            Some((from, confidence.trim().parse().ok()?))
        };
        let phases = text.split(',').map(read).collect::<Option<Vec<(u32, _)>>>();
        let mut phases = phases.ok_or(ScheduleError::Unreadable)?;
        phases.sort_by_key(|&(from, _)| std::cmp::Reverse(from));
        match phases.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(ScheduleError::Repeated(pair[0].0)),
            None => Ok(Self(phases)),
        }
    }
}

impl fmt::Display for ConfidenceSchedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = self.0.iter().map(|(from, confidence)| format!("{from}:{confidence}"));
        f.pad(&if self.0.is_empty() { "none".into() } else { Vec::from_iter(phases).join(",") })
    }
}

/// Why text is not a [`ConfidenceSchedule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// A part is not a number of empty squares, a colon and a confidence.
    #[error("expected empty squares (1 to 64) with percentages (50 to 100), as in 60:65,28:90")]
    Unreadable,
    /// This number of empty squares has two confidences.
    #[error("{0} empty squares are given twice")]
    Repeated(u32),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phases_may_come_in_any_order_and_each_lasts_until_the_next() {
        let schedule: ConfidenceSchedule = "28:90%, 50:65 ,40:73".parse().unwrap();
        assert_eq!(schedule.to_string(), "50:65,40:73,28:90");
        let percents = [51, 50, 41, 40, 28, 1].map(|n| schedule.at(n).map(Confidence::percent));
        assert_eq!(percents, [None, Some(65.0), Some(65.0), Some(73.0), Some(90.0), Some(90.0)]);
    }

    #[test]
    fn a_bad_schedule_is_refused() {
        for text in ["60", "60:", "0:73", "65:73", "60:101", "60:73,", "73:60:1"] {
            assert_eq!(text.parse::<ConfidenceSchedule>(), Err(ScheduleError::Unreadable));
        }
        assert_eq!("9:73,9:90".parse::<ConfidenceSchedule>(), Err(ScheduleError::Repeated(9)));
    }
}
