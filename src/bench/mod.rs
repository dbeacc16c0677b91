//! The built-in positions, and the fixed searches whose node count is the signature of the search.
//! The program and the browser's worker both run them. This is no part of the library's promise.

use crate::board::{Game, Position};
use crate::score::Confidence;
use crate::search::Limits;

/// The size of the table, on which the count depends.
pub const HASH_MB: usize = 16;
const POSITIONS: usize = 12;
const PRUNED_DEPTH: u32 = 12;
const UNPRUNED_DEPTH: u32 = 8;
const SOLVE_EMPTIES: u32 = 18;

/// Self-play games of this engine that no weights were fitted to.
const GAMES: &str = include_str!("games.txt");

/// Built-in midgames run from this many empty squares down to [`LAST_MIDGAME_EMPTIES`].
const FIRST_MIDGAME_EMPTIES: u32 = 54;
const LAST_MIDGAME_EMPTIES: u32 = 24;

/// Every midgame position of the built-in games, in rounds that take one from each game. Any
/// number of the first is spread evenly over the midgame.
pub(crate) fn midgames() -> impl Iterator<Item = Position> {
    // These strides visit every stage, and put the first few positions far apart.
    const BETWEEN_GAMES: usize = 12;
    const BETWEEN_ROUNDS: usize = 8;
    let stages = LAST_MIDGAME_EMPTIES..=FIRST_MIDGAME_EMPTIES;
    (0..stages.clone().count()).flat_map(move |round| {
        from_games(stages.clone().cycle().skip(round * BETWEEN_ROUNDS).step_by(BETWEEN_GAMES))
    })
}

/// The position with `empties` empty squares from each built-in game.
pub(crate) fn endgames(empties: u32) -> impl Iterator<Item = Position> {
    from_games(std::iter::repeat(empties))
}

fn from_games(stages: impl Iterator<Item = u32>) -> impl Iterator<Item = Position> {
    GAMES.lines().zip(stages).filter_map(|(transcript, empties)| {
        let game: Game = transcript.parse().expect("the built-in games are legal");
        game.plies()
            .iter()
            .map(|&(position, _)| position)
            .rfind(|position| position.empties() == empties)
    })
}

/// The name, positions and limits of each part. Every search is that of a new game.
pub fn parts() -> [(&'static str, Vec<Position>, Limits); 3] {
    let midgames: Vec<_> = midgames().take(POSITIONS).collect();
    let to_depth = |depth, confidence| Limits::default().depth(depth).confidence(confidence);
    [
        ("pruned midgames", midgames.clone(), to_depth(PRUNED_DEPTH, Confidence::DEFAULT)),
        ("unpruned midgames", midgames, to_depth(UNPRUNED_DEPTH, Confidence::CERTAIN)),
        ("exact endgames", endgames(SOLVE_EMPTIES).take(POSITIONS).collect(), Limits::solve()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Options};
    use crate::kernel::KernelChoice;

    /// As `outflank bench`, for a CPU that is emulated and not worth building the program for.
    #[test]
    fn the_fastest_kernel_counts_the_nodes_of_the_signature() {
        let mut engine = Engine::new(Options { hash_mb: HASH_MB, ..Options::default() }).unwrap();
        assert_eq!(engine.kernel().name() == KernelChoice::Neon, cfg!(target_arch = "aarch64"));
        let mut nodes = 0;
        for (_, positions, limits) in parts() {
            for position in positions {
                engine.new_game();
                nodes += engine.search(position, limits).nodes;
            }
        }
        assert_eq!(nodes.to_string(), include_str!("../../tests/tools/signature.txt").trim());
    }
}
