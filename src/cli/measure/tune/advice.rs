//! The last line of a run: flags to paste, and how far the data supports them.

use std::fmt;

use serde::Serialize;

use super::phase::Phase;
use crate::score::Confidence;

/// The confidence to use in one phase.
#[derive(Debug, PartialEq)]
pub(super) struct Choice {
    pub confidence: Confidence,
    /// Why another might be as good.
    pub doubt: Option<String>,
}

impl Choice {
    /// The candidate of the highest `merit`; but the `usual` one, if the data cannot tell it from
    /// that. Both functions take places in `candidates`.
    pub(super) fn best(
        candidates: &[Confidence],
        usual: Confidence,
        merit: impl Fn(usize) -> f64,
        look_alike: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let places = 0..candidates.len();
        let Some(best) = places.clone().max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else {
            return Self::unmeasured(usual);
        };
        let mut tied: Vec<_> = places
            .filter(|&other| other == best || look_alike(best, other))
            .map(|place| candidates[place])
            .collect();
        tied.sort();
        let doubt = match tied.len() {
            _ if candidates.len() == 1 => Some("nothing was compared with it".into()),
            1 => None,
            _ => Some(format!("the data cannot tell {} apart", list(&tied))),
        };
        Self { confidence: if tied.contains(&usual) { usual } else { candidates[best] }, doubt }
    }

    pub(super) fn unmeasured(usual: Confidence) -> Self {
        Self { confidence: usual, doubt: Some("nothing was measured".into()) }
    }
}

/// `60, 73 and 90`.
pub(super) fn list(confidences: &[Confidence]) -> String {
    let mut words: Vec<_> = confidences.iter().map(Confidence::to_string).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}

#[derive(Debug, Serialize)]
pub(super) struct Advice {
    advice: String,
    decisive: bool,
    note: String,
}

impl Advice {
    /// From a choice for each phase of a run. `criterion` says what the chosen is best at.
    pub(super) fn new(choices: &[(Phase, Choice)], criterion: &str) -> Self {
        let step = |(phase, choice): &(Phase, Choice)| format!("{}:{}", phase.0, choice.confidence);
        let advice = match choices {
            [(Phase::WHOLE_GAME, choice)] => format!("--confidence {}", choice.confidence),
            _ => format!(
                "--confidence-schedule {}",
                Vec::from_iter(choices.iter().map(step)).join(",")
            ),
        };
        let doubts = choices.iter().filter_map(|(phase, choice)| {
            let place = phase.if_part().map(|phase| format!("at {} ", phase.legend()));
            Some(place.unwrap_or_default() + choice.doubt.as_ref()?)
        });
        let doubts: Vec<_> = doubts.collect();
        let note = if doubts.is_empty() { criterion.into() } else { doubts.join("; ") };
        Self { advice, decisive: doubts.is_empty(), note }
    }
}

/// The note is a comment to a shell, so the whole line can be pasted.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}   # {}", self.advice, self.note)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Among 60, 73 and 90, where merits within 1 of each other look alike.
    fn choice(merits: [f64; 3]) -> Choice {
        let look_alike = |a: usize, b: usize| (merits[a] - merits[b]).abs() < 1.0;
        let candidates = [60, 73, 90].map(Confidence::whole);
        Choice::best(&candidates, Confidence::whole(73), |place| merits[place], look_alike)
    }

    #[test]
    fn only_a_clear_lead_displaces_the_usual_confidence() {
        for (merits, line) in [
            ([5.0, 0.0, 0.0], "--confidence 60   # best"),
            ([0.5, 0.0, -9.0], "--confidence 73   # the data cannot tell 60 and 73 apart"),
            ([5.0, 0.0, 5.5], "--confidence 90   # the data cannot tell 60 and 90 apart"),
        ] {
            let advice = Advice::new(&[(Phase::WHOLE_GAME, choice(merits))], "best");
            assert_eq!(
                (advice.to_string(), advice.decisive),
                (line.into(), line.ends_with("best"))
            );
        }
    }

    #[test]
    fn phases_make_a_schedule_and_each_doubt_is_placed() {
        let choices = [[5.0, 0.0, 0.0], [0.0; 3], [0.0, 0.0, 5.0]].map(choice);
        let choices: Vec<_> = Phase::all(true).iter().copied().zip(choices).collect();
        assert_eq!(
            Advice::new(&choices, "best").to_string(),
            "--confidence-schedule 60:60,44:73,29:90   \
             # at 44-30 empty squares the data cannot tell 60, 73 and 90 apart"
        );
    }
}
