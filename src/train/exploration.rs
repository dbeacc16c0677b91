//! Exploration: how a self-play game leaves the best line.
//!
//! A search mostly visits positions that are a few bad moves away from good play, and it needs the
//! finest judgement where those have cancelled out. Left to itself, a game with bad moves in it
//! grows lopsided, and one without repeats other games. So most games are steered.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Square};
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::kernel::{Kernel, KernelTask, Portable};
use crate::score::Estimate;

/// Games open with up to this many random moves.
const LONGEST_RANDOM_OPENING: usize = 12;

/// This share of games is steered toward a score within so much of a draw.
const STEERED_SHARE: f64 = 0.8;
const FARTHEST_AIM: Estimate = Estimate::discs(6);
/// The move that looks best is overrated by about this much, which steering has to allow for.
const OPTIMISM: Estimate = Estimate::discs(2);

/// A noisy move is random with this chance. Otherwise each move's merit gets uniform noise this wide.
const RANDOM_MOVE_CHANCE: f64 = 0.025;
const NOISE: Estimate = Estimate::discs(4);

/// Each game draws from this range its ε: the chance that a searched move is replaced.
const EPSILON: std::ops::Range<f64> = 0.01..0.16;
/// The side that is behind the aim explores this much as often.
const TRAILING_EPSILON_FACTOR: f64 = 0.3;

/// The random choices of one game.
pub(super) struct Exploration {
    rng: Pcg64Mcg,
    pub random_opening: usize,
    epsilon: f64,
    /// For the side that moves with an even number of empty squares. None if it is not steered.
    aim: Option<Estimate>,
}

impl Exploration {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let aim = Estimate(rng.random_range(-FARTHEST_AIM.0..=FARTHEST_AIM.0));
        Self {
            random_opening: rng.random_range(1..=LONGEST_RANDOM_OPENING),
            epsilon: rng.random_range(EPSILON),
            aim: rng.random_bool(STEERED_SHARE).then_some(aim),
            rng,
        }
    }

    pub(super) fn random_move(&mut self, board: Board) -> Square {
        let moves = board.moves(Portable);
        moves.nth(self.rng.random_range(0..moves.len())).expect("the mover has a move")
    }

    /// A move that takes no search, and keeps the game near its aim.
    pub(super) fn noisy_move(&mut self, engine: &Engine, board: Board) -> Square {
        if self.rng.random_bool(RANDOM_MOVE_CHANCE) {
            return self.random_move(board);
        }
        let wanted = self.aim_of_mover(board).map_or(Estimate::MAX, |aim| aim + OPTIMISM);
        let merit = |score: Estimate| self.rng.random_range(0..NOISE.0) - (score - wanted).0.abs();
        engine.kernel().run(BestChild(engine.weights().evaluator(), board, merit))
    }

    /// Now and then, a move to play in place of the one that a search found and gave `score`.
    pub(super) fn other_move(
        &mut self,
        engine: &Engine,
        board: Board,
        score: Estimate,
    ) -> Option<Square> {
        let leads = self.aim_of_mover(board).map(|aim| score > aim);
        let factor = if leads == Some(false) { TRAILING_EPSILON_FACTOR } else { 1.0 };
        self.rng.random_bool(factor * self.epsilon).then(|| match leads {
            Some(true) => self.noisy_move(engine, board),
            _ => self.random_move(board),
        })
    }

    fn aim_of_mover(&self, board: Board) -> Option<Estimate> {
        self.aim.map(|aim| if board.empties().len().is_multiple_of(2) { aim } else { -aim })
    }
}

/// The move of the highest merit, given the evaluation after it.
struct BestChild<'a, F>(Evaluator<'a>, Board, F);

impl<F: FnMut(Estimate) -> i32> KernelTask for BestChild<'_, F> {
    type Output = Square;

    fn run<K: Kernel>(self, kernel: K) -> Square {
        let Self(evaluator, board, mut merit) = self;
        let scored = board
            .moves(kernel)
            .into_iter()
            .map(|square| (merit(-evaluator.evaluate(kernel, board.play(kernel, square))), square));
        scored.max_by_key(|&(merit, _)| merit).expect("the mover has a move").1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::engine::Options;
    use crate::train::games::next_board;

    #[test]
    fn steered_games_differ_and_stay_close_while_the_others_grow_lopsided() {
        let engine = Engine::new(Options { hash_mb: 1, ..Options::default() }).unwrap();
        let (mut seen, mut leads) = (HashSet::new(), [Vec::new(), Vec::new()]);
        for seed in 0..300 {
            let (mut exploration, mut board) = (Exploration::new(seed), Board::START);
            while board.empties().len() > 20 && !board.moves(Portable).is_empty() {
                board = next_board(board, exploration.noisy_move(&engine, board));
            }
            assert!(seen.insert(board.hash()), "seed {seed} repeats a game");
            leads[usize::from(exploration.aim.is_some())]
                .push(engine.estimate(board).as_discs().abs());
        }
        let [free, steered] = leads.map(|leads| leads.iter().sum::<f64>() / leads.len() as f64);
        assert!(steered < 6.0 && free > 10.0, "{steered} {free}");
    }
}
