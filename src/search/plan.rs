//! From the user's limits and options to the iterations of one search.

use std::time::Duration;

use super::level::Level;
use super::limits::{Goal, Limits};
use super::report::Report;
use super::speed::Speed;
use super::time_budget::TimeBudget;
use super::window::Window;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;
use crate::tunable::tunables;

/// The selectivity levels that a solve passes on its way up, each with the fewest empty squares at
/// which its moves and scores save more than it costs.
const LADDER: [(u16, u32); 3] = [(73, 17), (90, 19), (98, 27)];
/// A search for a move may be cut off, so from here on it takes every level, to have the best answer
/// at hand.
const FULL_LADDER_EMPTIES: u32 = 22;
/// Where every move gets its score, the higher levels have no best move to find, and pay only for
/// this many more empty squares.
const ALL_MOVES_DELAY: u32 = 4;
/// Where deepening stops, the ladder's first level is far dearer than the last depth was. So a search for
/// a move first repeats that depth at these confidences, each from so many empty squares on.
const REPEATS: [(u16, u32); 4] = [(85, 27), (93, 29), (97, 31), (99, 33)];

tunables! {
    /// At the confidence of the ladder's first level, deepening stops this far from the end,
    LADDER_LEAD: u32 = 8, 1..=16;
    /// or this far if it only prepares a solve.
    SOLVE_LEAD: u32 = 10, 4..=16;
}
/// For the same cost, a search at 99% is shallower by this part of the depth. In between, the part
/// follows the logarithm of the risk.
const DEPTH_LOST_AT_99: f64 = 0.3;

/// Beyond this score the evaluation cannot tell moves apart and ProbCut has no room for its margin,
/// so from this depth on a deeper search costs more than it saves a solve.
pub(super) const LOPSIDED: Estimate = Estimate::discs(60);
const LOPSIDED_DEPTH: u32 = 6;
/// With more empty squares the solve may be out of reach, and a move is better off with more depth.
const LOPSIDED_EMPTIES: u32 = 28;

/// However little time is left, a search may take this many nodes: about half a millisecond.
const FREE_NODES: u64 = 4096;
/// With this few empty squares a whole solve is as quick, so no clock cuts it short.
const FREE_SOLVE_EMPTIES: u32 = 10;

/// Everything that shapes one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// At most the number of empty squares.
    pub depth: u32,
    /// Of the iterations that stop short of the end of the game.
    pub confidence: Confidence,
    pub endgame_confidence: Confidence,
    pub window: Window,
    pub nodes: Option<u64>,
    pub time: Option<TimeBudget>,
    /// The time does not end the search before this many nodes.
    pub free_nodes: u64,
    /// Whether the iterations before the last only serve to speed it up.
    pub is_solving: bool,
    /// Whether time that this search does not use is kept for later moves.
    pub saves_time: bool,
    /// Whether it shares the last search's generation in the table.
    pub is_sequel: bool,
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
        // Of the limits that reach the end of the game, the one that asks for less decides.
        let is_pruned =
            limits.depth.is_some() || level.is_some_and(|level| !level.solves_exactly(empties));
        let usual_endgame_confidence =
            if is_pruned && !solving { preferences.confidence } else { Confidence::CERTAIN };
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
        Self {
            depth,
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
            window: limits.window.unwrap_or(Window::FULL),
            nodes: limits.nodes,
            time,
            free_nodes: if empties <= FREE_SOLVE_EMPTIES { u64::MAX } else { FREE_NODES },
            is_solving: solving,
            saves_time: limits.clock.is_some(),
            is_sequel: limits.is_sequel,
        }
    }

    /// The iterations in order: deeper and deeper, and in a solve then more and more confident.
    pub(super) fn iterations(&self, empties: u32, scores_all_moves: bool) -> Vec<Effort> {
        let midgame = |depth| Effort { depth, confidence: self.confidence };
        if self.depth < empties {
            return (1..=self.depth).map(midgame).collect();
        }
        let (first, _) = LADDER[0];
        let lowest = match self.confidence {
            Confidence::CERTAIN => Confidence::CERTAIN,
            confidence => confidence.min(Confidence::whole(first)),
        };
        let is_full = !self.is_solving && empties >= FULL_LADDER_EMPTIES;
        let delay = |percent| if scores_all_moves && percent > first { ALL_MOVES_DELAY } else { 0 };
        let ladder = LADDER
            .into_iter()
            .filter(|&(percent, from)| is_full || empties >= from + delay(percent));
        let levels = ladder
            .map(|(percent, _)| if percent == first { lowest } else { Confidence::whole(percent) })
            .filter(|confidence| (lowest..self.endgame_confidence).contains(confidence))
            .chain([self.endgame_confidence]);
        // The first iteration cannot be stopped, so it must be a trivial one.
        let last_depth = self.depth_before_ladder(empties).max(1).min(empties - 1);
        (1..=last_depth)
            .map(midgame)
            .chain(self.repeats(empties).map(|confidence| Effort { depth: last_depth, confidence }))
            .chain(levels.map(|confidence| Effort { depth: empties, confidence }))
            .collect()
    }

    fn repeats(&self, empties: u32) -> impl Iterator<Item = Confidence> {
        REPEATS
            .into_iter()
            .filter(move |&(_, from)| !self.is_solving && empties >= from)
            .map(|(percent, _)| Confidence::whole(percent))
            .filter(|&repeat| self.confidence < repeat && repeat < self.endgame_confidence)
    }

    /// The depth that costs about as much as the ladder's first level.
    fn depth_before_ladder(&self, empties: u32) -> u32 {
        let log_risk = |percent: f64| (100.0 - percent).ln();
        let first = log_risk(LADDER[0].0.into());
        let toward_99 = (first - log_risk(self.confidence.percent())) / (first - log_risk(99.0));
        let share = match self.confidence {
            Confidence::CERTAIN => 1.0,
            _ => 1.0 - DEPTH_LOST_AT_99 * toward_99.clamp(0.0, 1.5),
        };
        let lead = if self.is_solving { SOLVE_LEAD.get() } else { LADDER_LEAD.get() };
        (share * f64::from(empties.saturating_sub(lead))).round() as u32
    }

    /// Whether `iteration`, which is not the last, can add nothing to what is `known`.
    pub(super) fn can_skip(&self, iteration: Effort, known: &Report) -> bool {
        let empties = known.position.empties();
        let mut scores = known.lines.iter().map(|line| line.score.value);
        let will_solve = self.depth == empties && (self.is_solving || empties <= LOPSIDED_EMPTIES);
        if will_solve && iteration.depth < empties && known.depth >= LOPSIDED_DEPTH {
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
        let iterations = Plan::new(&limits, preferences, empties).iterations(empties, false);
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
        let limits = Limits::default().level(Level::new(4).unwrap());
        assert_eq!(last_iteration(limits.depth(20), None, 40), (4, 80.0));
        assert_eq!(last_iteration(limits.depth(3), None, 40), (3, 80.0));
    }

    #[test]
    fn the_default_level_decides_only_when_nothing_else_does() {
        assert_eq!(last_iteration(Limits::default(), None, 40), (Level::DEFAULT.depth(40), 80.0));
        assert_eq!(last_iteration(Limits::default(), None, 27), (27, 80.0));
        assert_eq!(last_iteration(Limits::default(), None, 16), (16, 100.0));
        assert_eq!(last_iteration(Limits::default().nodes(5), None, 40), (40, 100.0));
    }
}
