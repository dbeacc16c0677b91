//! How much of its share of the clock a move deserves, judged by the steps so far.

use super::report::Report;
use crate::board::Move;
use crate::score::Estimate;

/// The multiple of the share for a move whose rivals cost nothing to refute, and what is added if
/// they take all the nodes.
const UNCONTESTED: f64 = 0.3;
const CONTEST_WEIGHT: f64 = 1.3;
/// A change of the best move adds this part, and half as much with each further step.
const CHANGE_WEIGHT: f64 = 0.6;
/// So does each disc by which the score fell, up to so many.
const FALL_WEIGHT: f64 = 0.3;
const LARGEST_FALL: Estimate = Estimate::discs(3);

#[derive(Default)]
pub(super) struct TimeScale {
    last: Option<(Option<Move>, Estimate)>,
    trouble: f64,
}

impl TimeScale {
    /// The multiple of the share after the step of `report`. `contest` is the part of its nodes that
    /// went to moves other than the best.
    pub(super) fn after(&mut self, report: &Report, contest: f64) -> f64 {
        let (best, score) = (report.best_move(), report.score().value);
        let (former_best, former_score) = self.last.replace((best, score)).unwrap_or((best, score));
        let fall = (former_score - score).clamp(Estimate::ZERO, LARGEST_FALL).as_discs();
        let change = f64::from(u8::from(best != former_best));
        self.trouble = self.trouble / 2.0 + CHANGE_WEIGHT * change + FALL_WEIGHT * fall;
        // Whatever a solve finds out makes all later moves cheaper.
        let calm = if report.reaches_end() { 1.0 } else { UNCONTESTED + CONTEST_WEIGHT * contest };
        calm * (1.0 + self.trouble)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::engine::{Engine, Options};
    use crate::score::Score;
    use crate::search::Limits;

    #[test]
    fn a_falling_score_a_new_move_and_close_rivals_each_earn_time() {
        let mut engine = Engine::new(Options { hash_mb: 1, ..Options::default() }).unwrap();
        let first = engine.search(Position::START, Limits::default().depth(2).lines(2));
        let time_scale = |change: fn(&mut Report), contest| {
            let (mut time_scale, mut second) = (TimeScale::default(), first.clone());
            change(&mut second);
            time_scale.after(&first, contest);
            time_scale.after(&second, contest)
        };
        let calm = time_scale(|_| (), 0.4);
        assert!(time_scale(|_| (), 0.05) < 0.6 * calm);
        assert!(time_scale(|it| it.lines.swap(0, 1), 0.4) > 1.5 * calm);
        assert!(
            time_scale(|it| it.lines[0].score = Score::estimated(Estimate::discs(-9)), 0.4)
                > 1.5 * calm
        );
        assert_eq!(
            time_scale(|it| it.lines[0].score = Score::estimated(Estimate::discs(9)), 0.4),
            calm
        );
    }
}
