//! Holds a search's scores against those that an OBF line carries.

use std::ops::RangeInclusive;

use crate::board::Move;
use crate::score::{Estimate, Score};
use crate::search::{Bound, Line, Report};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// No known score bears on the result.
    Unchecked,
    Agreed,
    /// With each miss in words.
    Missed(String),
}

/// Each reported move must have its known score, and no other may be known to be better than the
/// last of them. The list may be partial, so a reported move that is not on it is no miss.
pub(super) fn verdict(report: &Report, known: &[(Move, Score)]) -> Verdict {
    let Some(last) = report.lines().last() else { return Verdict::Unchecked };
    let mut misses = Vec::new();
    let mut confirmed = false;
    for &(choice, discs) in known {
        let truth = discs.value;
        if let Some(line) = report.lines().iter().find(|line| line.first_move() == choice) {
            confirmed = true;
            if !claim(line).contains(&truth) {
                let score = score_text(line);
                misses.push(format!("{choice} scores {score}, but its known score is {discs}"));
            }
        } else if truth > *claim(last).end() {
            let (chosen, score) = (last.first_move(), score_text(last));
            misses.push(format!(
                "{choice}, known to score {discs}, is better than {chosen} at {score}"
            ));
        } else {
            // Another move that is just as good.
            confirmed |= claim(last).contains(&truth);
        }
    }
    match (misses.is_empty(), confirmed) {
        (false, _) => Verdict::Missed(misses.join("; ")),
        (true, true) => Verdict::Agreed,
        (true, false) => Verdict::Unchecked,
    }
}

/// The known score of `choice`.
pub(super) fn known_score(known: &[(Move, Score)], choice: Move) -> Option<Score> {
    known.iter().find_map(|&(listed, score)| (listed == choice).then_some(score))
}

/// Whether `report` comes from MCTS, which has visits in place of a confidence.
pub(super) fn is_sampled(report: &Report) -> bool {
    report.lines().first().is_some_and(|line| line.samples.is_some())
}

/// The scores that `line` leaves possible.
fn claim(line: &Line) -> RangeInclusive<Estimate> {
    let score = line.score().value;
    match line.bound {
        None => score..=score,
        Some(Bound::AtLeast) => score..=Estimate::MAX,
        Some(Bound::AtMost) => -Estimate::MAX..=score,
    }
}

/// `+38`, `-2.50`, or a bound such as `>=+2`.
pub(super) fn score_text(line: &Line) -> String {
    match line.bound {
        None => line.score().to_string(),
        Some(Bound::AtLeast) => format!(">={:+}", line.score().discs()),
        Some(Bound::AtMost) => format!("<={:+}", line.score().discs()),
    }
}

/// `win`, `loss` or `draw` for the mover, if the search got to the end of the game.
pub(super) fn outcome(report: &Report, line: Option<&Line>) -> Option<&'static str> {
    let score = line.map_or_else(|| report.score(), Line::score);
    report.reaches_end().then_some(match score.value.0 {
        1.. => "win",
        0 => "draw",
        _ => "loss",
    })
}
