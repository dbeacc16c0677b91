//! Fixed searches on one thread. Their node count is the signature of the search: it is the same on
//! every run, CPU and kernel, and changes only with the search itself.

use std::time::Duration;

use crate::board::{Game, Position};
use crate::engine::{Engine, EngineError, Options};
use crate::kernel::KernelChoice;
use crate::score::Confidence;
use crate::search::Limits;

/// The size of the table, on which the count depends.
const HASH_MB: usize = 16;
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
        game.positions().rfind(|position| position.empties() == empties)
    })
}

/// The work of one kind of search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Such as `exact endgames`.
    pub name: &'static str,
    /// The kernel that ran it, which is never [`KernelChoice::Auto`].
    pub kernel: KernelChoice,
    /// Of all its searches.
    pub nodes: u64,
    /// Of all its searches.
    pub elapsed: Duration,
}

/// The parts of the benchmark. Each is searched when it is asked for.
///
/// # Errors
/// If the CPU lacks the `kernel`.
pub fn run(kernel: KernelChoice) -> Result<impl Iterator<Item = Part>, EngineError> {
    let mut engine = Engine::new(Options { hash_mb: HASH_MB, kernel, ..Options::default() })?;
    let midgames: Vec<_> = midgames().take(POSITIONS).collect();
    let to_depth = |depth, confidence| Limits::default().depth(depth).confidence(confidence);
    let parts = [
        ("pruned midgames", midgames.clone(), to_depth(PRUNED_DEPTH, Confidence::DEFAULT)),
        ("unpruned midgames", midgames, to_depth(UNPRUNED_DEPTH, Confidence::CERTAIN)),
        ("exact endgames", endgames(SOLVE_EMPTIES).take(POSITIONS).collect(), Limits::solve()),
    ];
    Ok(parts.into_iter().map(move |(name, positions, limits)| {
        let (mut nodes, mut elapsed) = (0, Duration::ZERO);
        engine.warm_up();
        for position in positions {
            engine.new_game();
            let report = engine.search(position, limits);
            (nodes, elapsed) = (nodes + report.nodes(), elapsed + report.elapsed());
        }
        Part { name, kernel: engine.kernel().name(), nodes, elapsed }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As `outflank bench`, for a CPU that is emulated and not worth building the program for.
    #[test]
    fn the_fastest_kernel_counts_the_nodes_of_the_signature() {
        let parts = Vec::from_iter(run(KernelChoice::Auto).unwrap());
        assert_eq!(parts[0].kernel == KernelChoice::Neon, cfg!(target_arch = "aarch64"));
        let nodes: u64 = parts.iter().map(|part| part.nodes).sum();
        assert_eq!(nodes.to_string(), include_str!("signature.txt").trim());
    }
}
