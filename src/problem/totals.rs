//! The sums over the answers of a batch.

use std::time::Duration;

use super::answer::{Answer, Verdict};

/// What some [`Answer`]s came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// How many there were.
    pub positions: u64,
    /// Of all searches.
    pub nodes: u64,
    /// Of all searches, also of those that ran side by side.
    pub time: Duration,
    /// The solves that were cut short.
    pub unsolved: u64,
    /// The positions that have known scores. The rest of the fields count among those.
    pub known: u64,
    /// Those that agree with them.
    pub agreed: u64,
    /// Those that do not.
    pub missed: u64,
    /// Those whose move is listed with the best known score.
    pub best_moves: u64,
    /// The sum of |score - best known score|, in discs.
    pub score_error: f64,
}

impl Totals {
    /// Counts `answer` too.
    pub fn add(&mut self, answer: &Answer) {
        let report = &answer.report;
        self.positions += 1;
        self.nodes += report.nodes();
        self.time += report.elapsed();
        self.unsolved += u64::from(answer.is_solved == Some(false));

        let scores = answer.known.iter().map(|&(_, score)| score);
        let Some(best) = scores.max_by_key(|score| score.value) else { return };
        let chosen = report.best_move().and_then(|chosen| answer.known_score(chosen));
        self.known += 1;
        self.agreed += u64::from(answer.verdict == Verdict::Agreed);
        self.missed += u64::from(matches!(answer.verdict, Verdict::Missed(_)));
        self.best_moves += u64::from(chosen == Some(best));
        self.score_error += (report.score().discs() - best.discs()).abs();
    }
}
