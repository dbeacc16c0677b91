//! The confidence to use, and how far the data supports it.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::phase::Phase;
use super::race::Race;
use super::settings::{Budget, Tune};
use crate::score::Confidence;

/// What a tuning recommends. As JSON it is the last line of `outflank tune`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// One for each phase of the run.
    pub choices: Vec<Choice>,
    /// The choices as flags of the program.
    pub flags: String,
    /// Whether they differ from the baseline.
    pub changes: bool,
    /// The reasons and the doubts, in words.
    pub note: String,
    max_loss: Option<f64>,
}

/// The confidence to use in one phase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Where in the game.
    #[serde(rename = "empties")]
    pub phase: Phase,
    /// The baseline if that is good, and else the best. At a depth it is always the best.
    pub recommended: Confidence,
    /// The top of the curve; at a depth, the lowest setting within the allowed loss.
    pub best: Confidence,
    /// The span of those that cannot be told from the best, with both ends.
    pub good: [Confidence; 2],
    /// Whether settings were compared, and no two of them are good.
    pub decisive: bool,
}

impl Choice {
    /// With its reasons in words.
    fn new(race: &Race) -> (Self, String) {
        let (&Race { tune, phase, ref settings, .. }, usual) = (race, race.tune.baseline);
        let (mention, ends) = (phase.mention(), [settings[0], settings[settings.len() - 1]]);
        if race.trials.is_empty() {
            let choice =
                Self { phase, recommended: usual, best: usual, good: ends, decisive: false };
            return (choice, format!("nothing was measured{mention}"));
        }
        let (best, good @ [low, high]) = race.result();
        let is_good = |it: &&Confidence| (low..=high).contains(*it);
        let decisive = settings.len() > 1 && settings.iter().filter(is_good).count() <= 1;
        let mut note = match tune.tolerance() {
            _ if settings.len() == 1 => format!("nothing was compared with {best}{mention}"),
            Some(loss) => {
                format!("the fastest that loses at most {loss} discs a move{mention} is {best}")
            }
            None => format!("the best{mention} is {best}"),
        };
        if low < high {
            note += &format!(", and the data cannot tell {low} to {high} apart");
        }
        for (end, limit, side) in [(ends[0], 50.0, "lower"), (ends[1], 100.0, "higher")] {
            if decisive && best == end && end.percent() != limit {
                note += &format!(", but nothing {side} was tried");
            }
        }
        let recommended = if is_good(&&usual) && tune.tolerance().is_none() { usual } else { best };
        (Self { phase, recommended, best, good, decisive }, note)
    }
}

impl Advice {
    pub(super) fn new(tune: &Tune, races: &[Race]) -> Self {
        let (choices, mut notes): (Vec<_>, Vec<_>) = races.iter().map(Choice::new).unzip();
        let steps = choices.iter().map(|it| format!("{}:{}", it.phase.0, it.recommended));
        let flags = match choices[..] {
            [whole] => format!("--confidence {}", whole.recommended),
            _ => format!("--confidence-schedule {}", Vec::from_iter(steps).join(",")),
        };
        let changes = choices.iter().any(|choice| choice.recommended != tune.baseline);
        if !changes {
            notes[0].insert_str(0, "this changes nothing: ");
        }
        if tune.plays_games() && matches!(tune.budget, Budget::Depth(_)) {
            notes.push(
                "games at one depth do not count the time that a lower confidence saves".into(),
            );
        }
        Self { choices, flags, changes, note: notes.join("; "), max_loss: tune.tolerance() }
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { choices, flags, changes, note, max_loss } = self;
        let decisive = choices.iter().all(|choice| choice.decisive);
        // Those that are good in every phase.
        let (low, high) =
            (choices.iter().map(|it| it.good[0]).max(), choices.iter().map(|it| it.good[1]).min());
        let good = (low <= high).then_some([low, high]);
        let mut line = json!({ "advice": flags, "changes": changes, "decisive": decisive, "good": good, "note": note });
        match choices[..] {
            [it] => (line["best"], line["recommended"]) = (json!(it.best), json!(it.recommended)),
            _ => line["phases"] = json!(choices),
        }
        max_loss.inspect(|discs| line["max_loss"] = json!(discs));
        line.serialize(serializer)
    }
}
