//! From the user's limits and options to the iterations of one search.

use std::time::Duration;

use super::level::Level;
use super::limits::{Goal, Limits};
use super::report::Report;
use super::speed::Speed;
use super::time_budget::TimeBudget;
use super::window::Window;
use crate::eval::margins::Pruning;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

/// The selectivity levels that a solve passes on its way up, each with the fewest empty squares at
/// which its moves and scores save more than it costs.
const LADDER: [(u16, u32); 3] = [(73, 17), (90, 19), (98, 27)];
/// A search that may be cut off takes every level from here on, to have the best answer at hand.
const FULL_LADDER_EMPTIES: u32 = 22;
/// A pruned solve costs about as much as a search that stops this far from the end.
const SOLVE_LEAD: u32 = 10;

/// Beyond this score the evaluation cannot tell moves apart and ProbCut has no room for its margin,
/// so from this depth on a deeper search costs more than it saves a solve.
pub(super) const LOPSIDED: Estimate = Estimate::discs(60);
const LOPSIDED_DEPTH: u32 = 6;

/// However little time is left, a search may take this many nodes: about half a millisecond.
const FREE_NODES: u64 = 4096;
/// With this few empty squares a whole solve is as quick, so no clock cuts it short.
const FREE_SOLVE_EMPTIES: u32 = 10;

/// Everything that shapes one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// At most the number of empty squares.
    pub depth: u32,
    /// Of the iterations that stop short of the end of the game. No solve is less confident, unless
    /// `endgame_confidence` is.
    pub confidence: Confidence,
    pub endgame_confidence: Confidence,
    pub pruning: Pruning,
    pub window: Window,
    pub nodes: Option<u64>,
    pub time: Option<TimeBudget>,
    /// The time does not end the search before this many nodes.
    pub free_nodes: u64,
    /// Whether anything but the last iteration may turn out to be the answer.
    pub open_ended: bool,
    /// Whether time that this search does not use is kept for later moves.
    pub saves_time: bool,
}

/// The engine's options that bear on a plan.
#[derive(Clone, Copy)]
pub(crate) struct Preferences {
    pub level: Option<Level>,
    pub confidence: Confidence,
    pub endgame_confidence: Option<Confidence>,
    pub move_overhead: Duration,
    pub speed: Speed,
    /// With this many empty squares or fewer, the weights prune nothing in a solve.
    pub unpruned_empties: u32,
}

impl Plan {
    pub(crate) fn new(limits: &Limits, preferences: Preferences, empties: u32) -> Self {
        let level = limits.level_in_force(preferences.level);
        let depth = limits.depth.into_iter().chain(level.map(|level| level.depth(empties))).min();
        let solving = limits.goal == Goal::Solve;
        let usual_endgame_confidence = match level {
            _ if solving || depth.is_none() => Confidence::CERTAIN,
            Some(level) if level.solves_exactly(empties) => Confidence::CERTAIN,
            _ => preferences.confidence,
        };
        let depth = depth.map_or(empties, |depth| depth.max(1).min(empties));

        let fixed =
            limits.move_time.map(|time| TimeBudget::within(time, preferences.move_overhead));
        let planned = limits.clock.map(|clock| {
            clock.without_overtime().budget(empties, preferences.move_overhead, preferences.speed)
        });
        let time = fixed
            .into_iter()
            .chain(planned)
            .reduce(|a, b| TimeBudget { soft: a.soft.min(b.soft), hard: a.hard.min(b.hard) });
        let open_ended = time.is_some() || limits.nodes.is_some() || limits.goal == Goal::Infinite;
        Self {
            depth,
            // Iterations before a requested solve only serve to speed it up.
            confidence: if solving && depth == empties {
                Confidence::DEFAULT
            } else {
                preferences.confidence
            },
            endgame_confidence: if empties <= preferences.unpruned_empties {
                Confidence::CERTAIN
            } else {
                preferences.endgame_confidence.unwrap_or(usual_endgame_confidence)
            },
            pruning: if limits.is_aggressive || open_ended || depth == empties {
                Pruning::Aggressive
            } else {
                Pruning::Conservative
            },
            window: limits.window.unwrap_or(Window::FULL),
            nodes: limits.nodes,
            time,
            free_nodes: if empties <= FREE_SOLVE_EMPTIES { u64::MAX } else { FREE_NODES },
            open_ended,
            saves_time: limits.clock.is_some(),
        }
    }

    /// The iterations in order: deeper and deeper, and in a solve then more and more confident.
    pub(super) fn iterations(&self, empties: u32) -> Vec<Effort> {
        let midgame = |depth| Effort { depth, confidence: self.confidence };
        if self.depth < empties {
            return (1..=self.depth).map(midgame).collect();
        }
        let warm_up = empties.saturating_sub(SOLVE_LEAD);
        let selectivities = LADDER
            .into_iter()
            .filter(|&(_, from)| {
                empties >= from || self.open_ended && empties >= FULL_LADDER_EMPTIES
            })
            .map(|(percent, _)| Confidence::whole(percent))
            .filter(|confidence| (self.confidence..self.endgame_confidence).contains(confidence))
            .chain([self.endgame_confidence]);
        // The first iteration cannot be stopped, so it must be a trivial one.
        let depths = 1..=warm_up.max(1).min(empties - 1);
        depths
            .map(midgame)
            .chain(selectivities.map(|confidence| Effort { depth: empties, confidence }))
            .collect()
    }

    /// Whether `iteration`, which is not the last, can add nothing to what is `known`.
    pub(super) fn can_skip(&self, iteration: Effort, known: &Report) -> bool {
        let empties = known.position.empties();
        let mut scores = known.lines.iter().map(|line| line.score.value);
        let only_warms_up = iteration.depth < empties && self.depth == empties && !self.open_ended;
        if only_warms_up && known.depth >= LOPSIDED_DEPTH {
            scores.all(|score| score.0.abs() >= LOPSIDED.0)
        } else {
            scores.all(Estimate::is_wipe_out)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_iteration(limits: Limits, endgame_confidence: Option<u16>, empties: u32) -> (u32, f64) {
        let preferences = Preferences {
            level: None,
            confidence: Confidence::whole(80),
            endgame_confidence: endgame_confidence.map(Confidence::whole),
            move_overhead: Duration::ZERO,
            speed: Speed::guessed(1),
            unpruned_empties: 0,
        };
        let iterations = Plan::new(&limits, preferences, empties).iterations(empties);
        assert!(iterations.is_sorted() && iterations[0].depth == 1);
        let last = iterations[iterations.len() - 1];
        (last.depth, last.confidence.percent())
    }

    #[test]
    fn a_depth_never_turns_into_a_deeper_solve() {
        assert_eq!(last_iteration(Limits::default().depth(9), None, 10), (9, 80.0));
        assert_eq!(last_iteration(Limits::default().depth(30), None, 24), (24, 80.0));
        assert_eq!(last_iteration(Limits::default().depth(30), Some(100), 24), (24, 100.0));
    }

    #[test]
    fn a_requested_solve_is_exact_unless_the_user_says_otherwise() {
        for empties in [1, 2, 11, 30] {
            assert_eq!(last_iteration(Limits::solve(), None, empties), (empties, 100.0));
            assert_eq!(last_iteration(Limits::solve(), Some(60), empties), (empties, 60.0));
        }
    }

    #[test]
    fn a_level_and_a_depth_both_hold() {
        let limits = Limits::default().level(Level::new(5).unwrap());
        assert_eq!(last_iteration(limits.depth(20), None, 40), (5, 80.0));
        assert_eq!(last_iteration(limits.depth(3), None, 40), (3, 80.0));
    }

    #[test]
    fn the_default_level_decides_only_when_nothing_else_does() {
        assert_eq!(last_iteration(Limits::default(), None, 40), (21, 80.0));
        assert_eq!(last_iteration(Limits::default(), None, 27), (27, 80.0));
        assert_eq!(last_iteration(Limits::default(), None, 16), (16, 100.0));
        assert_eq!(last_iteration(Limits::default().nodes(5), None, 40), (40, 100.0));
    }
}
