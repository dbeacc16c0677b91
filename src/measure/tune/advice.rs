//! The confidence to use, and how far the data supports it.

use super::phase::Phase;
use crate::score::Confidence;

/// The confidence to use in one phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Where in the game.
    pub phase: Phase,
    /// The one to use.
    pub confidence: Confidence,
    /// Why another might be as good.
    pub caveat: Option<String>,
}

impl Choice {
    /// The candidate of the highest `merit`; but the `usual` one, if the data cannot tell it from
    /// that. Both functions take places in `candidates`.
    pub(super) fn best(
        phase: Phase,
        candidates: &[Confidence],
        usual: Confidence,
        merit: impl Fn(usize) -> f64,
        look_alike: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let places = 0..candidates.len();
        let Some(best) = places.clone().max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else {
            return Self::unmeasured(phase, usual);
        };
        let mut tied: Vec<_> = places
            .filter(|&other| other == best || look_alike(best, other))
            .map(|place| candidates[place])
            .collect();
        tied.sort();
        let caveat = match tied.len() {
            _ if candidates.len() == 1 => Some("nothing was compared with it".into()),
            1 => None,
            _ => Some(format!("the data cannot tell {} apart", list(&tied))),
        };
        let confidence = if tied.contains(&usual) { usual } else { candidates[best] };
        Self { phase, confidence, caveat }
    }

    pub(super) fn unmeasured(phase: Phase, usual: Confidence) -> Self {
        Self { phase, confidence: usual, caveat: Some("nothing was measured".into()) }
    }
}

/// `60, 73 and 90`.
pub(super) fn list(confidences: &[Confidence]) -> String {
    let mut words: Vec<_> = confidences.iter().map(Confidence::to_string).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}

/// What a tuning recommends.
#[derive(Clone, Debug)]
pub struct Advice {
    /// One for each phase of the run.
    pub choices: Vec<Choice>,
    /// What the chosen are best at.
    pub(super) criterion: String,
}

impl Advice {
    /// Whether every choice could be told from its rivals.
    pub fn is_decisive(&self) -> bool {
        self.choices.iter().all(|choice| choice.caveat.is_none())
    }

    /// Why these were chosen, or why the data does not decide.
    pub fn note(&self) -> String {
        let caveats = self.choices.iter().filter_map(|Choice { phase, caveat, .. }| match *phase {
            Phase::WHOLE_GAME => caveat.clone(),
            _ => Some(format!("at {} {}", phase.legend(), caveat.as_ref()?)),
        });
        if self.is_decisive() { self.criterion.clone() } else { Vec::from_iter(caveats).join("; ") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Among 60, 73 and 90, where merits within 1 of each other look alike.
    fn advice(merits: &[[f64; 3]]) -> (Vec<f64>, String, bool) {
        let choice = |(&phase, merits): (&Phase, &[f64; 3])| {
            let look_alike = |a: usize, b: usize| (merits[a] - merits[b]).abs() < 1.0;
            let candidates = [60, 73, 90].map(Confidence::whole);
            Choice::best(phase, &candidates, candidates[1], |place| merits[place], look_alike)
        };
        let choices = Phase::all(merits.len() > 1).iter().zip(merits).map(choice).collect();
        let advice = Advice { choices, criterion: "best".into() };
        let chosen = advice.choices.iter().map(|choice| choice.confidence.percent());
        (chosen.collect(), advice.note(), advice.is_decisive())
    }

    #[test]
    fn only_a_clear_lead_displaces_the_usual_confidence() {
        for (merits, chosen, note) in [
            ([5.0, 0.0, 0.0], 60.0, "best"),
            ([0.5, 0.0, -9.0], 73.0, "the data cannot tell 60 and 73 apart"),
            ([5.0, 0.0, 5.5], 90.0, "the data cannot tell 60 and 90 apart"),
        ] {
            assert_eq!(advice(&[merits]), (vec![chosen], note.into(), note == "best"));
        }
    }

    #[test]
    fn each_phase_has_its_choice_and_each_caveat_is_placed() {
        let note = "at 44-30 empty squares the data cannot tell 60, 73 and 90 apart";
        let found = advice(&[[5.0, 0.0, 0.0], [0.0; 3], [0.0, 0.0, 5.0]]);
        assert_eq!(found, (vec![60.0, 73.0, 90.0], note.into(), false));
    }
}
