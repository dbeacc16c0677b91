//! How labels differ, on average, from the results that their games lead to.
//!
//! TD(λ) reaches only a few moves back, or its targets would be too noisy. So a slight bias toward
//! one colour or toward a draw on each move would add up over the game, and take many generations to
//! unlearn. A regression over all games has no such noise, and is carried back the whole way at once.

use super::games::LabelledGame;
use crate::board::Board;
use crate::eval::margins::COUNTS;
use crate::score::Estimate;

/// Lopsided games have a bias of their own, which matters little. Labels beyond this many discs
/// are not measured, and get the correction of one that is just within.
const CLOSE_GAME: f64 = 20.0;
/// Each stage starts with this many games that bore out their labels, so that a few correct nothing.
const PRIOR_GAMES: f64 = 50.0;

/// By empty squares.
pub(super) struct LabelBias([Correction; COUNTS]);

/// For the mover: result - label = offset + slope * label.
#[derive(Clone, Copy, Default)]
pub(super) struct Correction {
    pub offset: f64,
    pub slope: f64,
}

/// The sums that least squares needs, over pairs of a label and a result.
#[derive(Clone, Copy, Default)]
pub(super) struct Regression {
    count: f64,
    labels: f64,
    squares: f64,
    gaps: f64,
    products: f64,
}

impl LabelBias {
    pub(super) fn of(games: &[LabelledGame]) -> Self {
        let mut stages = [Correction::default(); COUNTS];
        // What each game comes to from the stage at hand, were it never to explore.
        let mut results: Vec<Option<f64>> = vec![None; games.len()];
        let first_empties = Board::START.empties().len() as usize;
        for ply in (0..first_empties).rev() {
            for (game, result) in games.iter().zip(&mut results) {
                *result = result.and_then(|later| Some(later * carried_sign(game, ply)?));
            }
            let label = |game: &LabelledGame| Some(game.plies.get(ply)?.label?.as_discs());
            let known = games.iter().zip(&results).filter_map(|(game, &end)| label(game).zip(end));
            let mut line = Regression::default();
            known.for_each(|(label, result)| line.add(label, result));
            let correction = line.correction();
            for (game, result) in games.iter().zip(&mut results) {
                *result = label(game).map(|label| result.unwrap_or(correction.applied(label)));
            }
            stages[first_empties - ply] = correction;
        }
        Self(stages)
    }

    /// In discs.
    pub(super) fn corrected(&self, board: Board, label: Estimate) -> f32 {
        self.0[board.empties().len() as usize].applied(label.as_discs()) as f32
    }
}

/// How the score after `ply` counts for its mover; not at all if the game explored there.
fn carried_sign(game: &LabelledGame, ply: usize) -> Option<f64> {
    let (ply, next) = (game.plies.get(ply)?, game.plies.get(ply + 1)?);
    let moves_again = next.board.mover.contains(ply.square);
    (!ply.explores).then_some(if moves_again { 1.0 } else { -1.0 })
}

impl Regression {
    /// Both in discs.
    pub(super) fn add(&mut self, label: f64, result: f64) {
        if label.abs() < CLOSE_GAME {
            self.count += 1.0;
            self.labels += label;
            self.squares += label * label;
            self.gaps += result - label;
            self.products += label * (result - label);
        }
    }

    pub(super) fn correction(self) -> Correction {
        let Self { labels, gaps, products, .. } = self;
        let count = self.count + PRIOR_GAMES;
        let squares = self.squares + PRIOR_GAMES * CLOSE_GAME * CLOSE_GAME / 3.0;
        let slope = (count * products - labels * gaps) / (count * squares - labels * labels);
        Correction { offset: (gaps - slope * labels) / count, slope }
    }
}

impl Correction {
    fn applied(self, label: f64) -> f64 {
        let most = Estimate::MAX.as_discs();
        (label + self.offset + self.slope * label.clamp(-CLOSE_GAME, CLOSE_GAME)).clamp(-most, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Portable;
    use crate::train::games::{Ply, next_board};

    /// A game whose labels lean to Black and to a draw, the more so the earlier they are.
    fn game(result: f64) -> LabelledGame {
        let mut next = Board::START;
        let labels = [result / 2.0 + 3.0, -result * 0.75 - 2.0, result + 1.0, -result];
        let plies = labels.map(|discs| {
            let (board, square) = (next, next.moves(Portable).first());
            next = next_board(board, square);
            Ply { board, label: Some(Estimate::from_discs(discs)), square, explores: false }
        });
        LabelledGame { number: 1, plies: plies.into() }
    }

    #[test]
    fn a_steady_bias_toward_one_colour_or_a_draw_is_carried_back_to_the_first_move() {
        let games = Vec::from_iter([-16.0, 0.0, 16.0].repeat(60_000).into_iter().map(game));
        let bias = LabelBias::of(&games);
        for (ply, result) in game(8.0).plies.into_iter().zip([8.0, -8.0, 8.0, -8.0]) {
            assert!((bias.corrected(ply.board, ply.label.unwrap()) - result).abs() < 0.2);
        }
    }
}
