//! How fast an engine searches on this machine, with all of its threads.

use std::time::Duration;

/// Until something is measured, in midgame nodes a second.
const GUESS_FOR_EACH_THREAD: f64 = 4e6;
/// A measurement that lasted this long counts as much as all earlier ones.
const HALF_LIFE: Duration = Duration::from_millis(100);
/// With fewer empty squares a search may have spent its time on the solver's far cheaper nodes.
const MIDGAME_EMPTIES: u32 = 32;

/// An exact solve takes as long as `SOLVE_NODES_AT_20 * SOLVE_GROWTH^(empties - 20)` midgame nodes.
const SOLVE_NODES_AT_20: f64 = 5e5;
const SOLVE_GROWTH: f64 = 2.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed {
    nodes_per_second: f64,
}

impl Speed {
    pub(crate) fn guessed(threads: usize) -> Self {
        Self { nodes_per_second: GUESS_FOR_EACH_THREAD * threads as f64 }
    }

    /// Learns from a search with `empties` empty squares.
    pub(super) fn observe(&mut self, empties: u32, nodes: u64, elapsed: Duration) {
        if empties >= MIDGAME_EMPTIES {
            let (past, seconds) = (HALF_LIFE.as_secs_f64(), elapsed.as_secs_f64());
            self.nodes_per_second =
                (self.nodes_per_second * past + nodes as f64) / (past + seconds);
        }
    }

    /// With how many empty squares a game can usually be solved in `seconds`.
    pub(super) fn solvable_empties(self, seconds: f64) -> f64 {
        (20.0 + (seconds * self.nodes_per_second / SOLVE_NODES_AT_20).log(SOLVE_GROWTH)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_machine_is_found_out_and_expects_to_solve_later() {
        let (guess, mut speed) = (Speed::guessed(1), Speed::guessed(1));
        speed.observe(20, 1 << 30, Duration::from_secs(1));
        assert_eq!(speed, guess);
        (0..3).for_each(|_| speed.observe(50, 100_000, Duration::from_secs(1)));
        assert!((speed.nodes_per_second / 1e5 - 1.0).abs() < 0.05);
        assert!(speed.solvable_empties(1.0) < guess.solvable_empties(1.0) - 4.0);
        assert!(Speed::guessed(8).solvable_empties(1.0) > guess.solvable_empties(1.0) + 2.0);
    }
}
