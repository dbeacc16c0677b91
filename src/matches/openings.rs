//! The positions from which games start.

use std::collections::HashSet;

use crate::board::{Game, Symmetry};

/// Made by `scripts/make_openings.py`.
const BUILT_IN: &str = include_str!("openings.txt");

pub(super) fn built_in() -> Vec<Game> {
    BUILT_IN.lines().map(|line| line.parse().expect("a built-in opening is legal")).collect()
}

/// Keeps the first opening that reaches each position, up to symmetry, and counts the others.
pub(super) fn drop_repeats(openings: &mut Vec<Game>) -> usize {
    let (mut seen, before) = (HashSet::new(), openings.len());
    openings.retain(|opening| seen.insert(Symmetry::canonical(opening.position().board())));
    before - openings.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Options};
    use crate::search::Limits;

    #[test]
    fn at_least_two_thousand_distinct_openings_are_built_in() {
        let mut openings = built_in();
        assert_eq!(drop_repeats(&mut openings), 0);
        assert!(openings.len() >= 2000);
        assert!(openings.iter().all(|opening| !opening.position().is_over()));
    }

    #[test]
    fn the_built_in_openings_are_balanced() {
        let mut engine = Engine::new(Options { hash_mb: 1, ..Options::default() }).unwrap();
        let mut lead = |opening: &Game| {
            engine.search(opening.position(), Limits::default().depth(6)).score().discs().abs()
        };
        let leads: Vec<f64> = built_in().iter().step_by(50).map(&mut lead).collect();
        // The list was made with a deeper search, so a shallow one is given some room.
        assert!(leads.iter().sum::<f64>() / (leads.len() as f64) < 3.0, "{leads:?}");
    }

    #[test]
    fn a_mirror_image_is_a_repeat() {
        let mut openings = ["f5d6", "e6f4", "f5f6"].map(|moves| moves.parse().unwrap()).to_vec();
        assert_eq!(drop_repeats(&mut openings), 1);
        assert_eq!(openings[1].to_string(), "f5f6");
    }
}
