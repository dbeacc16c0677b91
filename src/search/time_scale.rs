//! How much of its share of the clock a move deserves, judged by the iterations so far.
//!
//! ```text
//!   scale       = (BASE_SCALE + RIVAL_WEIGHT * share of nodes on other moves) * (1 + instability)
//!   instability = previous / 2 + CHANGE_WEIGHT * (best move changed) + FALL_WEIGHT * discs of fall
//! ```

use super::report::Report;
use crate::board::Move;
use crate::score::Estimate;
use crate::tunable::tunables;

tunables! {
    BASE_SCALE: f64 = 0.24, 0..=1;
    RIVAL_WEIGHT: f64 = 2.6, 0..=5;
    CHANGE_WEIGHT: f64 = 1.6, 0..=4;
    FALL_WEIGHT: f64 = 0.1, 0..=1;
    LARGEST_FALL: Estimate = 3, 1..=8;
}

#[derive(Default)]
pub(super) struct TimeScale {
    last: Option<(Option<Move>, Estimate)>,
    instability: f64,
}

impl TimeScale {
    /// The multiple of the share after the iteration of `report`.
    pub(super) fn after(&mut self, report: &Report, rival_node_share: f64) -> f64 {
        let (best, score) = (report.best_move(), report.score().value);
        let (former_best, former_score) = self.last.replace((best, score)).unwrap_or((best, score));
        let fall = (former_score - score).clamp(Estimate::ZERO, LARGEST_FALL.get()).as_discs();
        let change = f64::from(u8::from(best != former_best));
        self.instability =
            self.instability / 2.0 + CHANGE_WEIGHT.get() * change + FALL_WEIGHT.get() * fall;
        // Whatever a solve finds out makes all later moves cheaper.
        let base = if report.reaches_end() {
            1.0
        } else {
            BASE_SCALE.get() + RIVAL_WEIGHT.get() * rival_node_share
        };
        base * (1.0 + self.instability)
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
        let time_scale = |change: fn(&mut Report), rival_node_share| {
            let (mut time_scale, mut second) = (TimeScale::default(), first.clone());
            change(&mut second);
            time_scale.after(&first, rival_node_share);
            time_scale.after(&second, rival_node_share)
        };
        let calm = time_scale(|_| (), 0.4);
        assert!(time_scale(|_| (), 0.05) < 0.6 * calm);
        assert!(time_scale(|it| it.lines.swap(0, 1), 0.4) > 1.5 * calm);
        assert!(
            time_scale(|it| it.lines[0].score = Score::estimated(Estimate::discs(-9)), 0.4)
                > 1.1 * calm
        );
        assert_eq!(
            time_scale(|it| it.lines[0].score = Score::estimated(Estimate::discs(9)), 0.4),
            calm
        );
    }
}
