//! From games to the positions and targets that the network is fitted to.

use std::path::PathBuf;

use super::bias::LabelBias;
use super::error::Error;
use super::games::{GameReader, LabelledGame};
use crate::board::{Board, Symmetry};
use crate::progress::Observer;

/// One game in this many is never fitted to. Whole games are held out, because the positions of
/// one game give each other away.
const HOLD_OUT_EVERY: u32 = 101;

/// With fewer empty squares the evaluation is rarely asked, and one game in this many teaches it.
const FEWEST_EMPTIES: u32 = 10;
const LAST_MOVES_EVERY: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub board: Board,
    /// In discs, for the mover.
    pub target: f32,
}

#[derive(Default)]
pub(super) struct Samples {
    pub fitted: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub games: u64,
}

impl Samples {
    /// Targets are TD(λ) returns: (1 - λ) * label + λ * the next position's target. The later course
    /// of the game knows more than the position's own search, but is noisier.
    pub(super) fn load(paths: &[PathBuf], lambda: f32, observer: &Observer) -> Result<Self, Error> {
        let mut samples = Self::default();
        for reader in GameReader::open_all(paths, observer)? {
            let games = reader?.collect::<Result<Vec<_>, _>>()?;
            // Each file has one teacher, and so one bias.
            let bias = LabelBias::of(&games);
            games.iter().for_each(|game| samples.add(game, &bias, lambda));
        }
        samples.drop_repeats();
        Ok(samples)
    }

    /// Games with short openings repeat each other far into the midgame. The network would learn
    /// those lines by heart, and then seem to do well on their held-out copies.
    fn drop_repeats(&mut self) {
        let board = |sample: &Sample| sample.board;
        for set in [&mut self.fitted, &mut self.held_out] {
            set.iter_mut().for_each(|sample| sample.board = Symmetry::canonical(sample.board));
            set.sort_unstable_by_key(board);
            set.dedup_by_key(|sample| sample.board);
        }
        let fitted = &self.fitted;
        self.held_out.retain(|sample| fitted.binary_search_by_key(&sample.board, board).is_err());
    }

    fn add(&mut self, game: &LabelledGame, bias: &LabelBias, lambda: f32) {
        self.games += 1;
        let set = if game.number.is_multiple_of(HOLD_OUT_EVERY) {
            &mut self.held_out
        } else {
            &mut self.fitted
        };
        let mut later: Option<Sample> = None;
        for ply in game.plies.iter().rev() {
            let Some(label) = ply.label else { break };
            let own = bias.corrected(ply.board, label);
            let sequel = later.filter(|_| !ply.explores).map_or(own, |later| {
                let moves_again = later.board.mover.contains(ply.square);
                if moves_again { later.target } else { -later.target }
            });
            let sample = Sample { board: ply.board, target: own + lambda * (sequel - own) };
            later = Some(sample);
            if ply.board.empties().len() >= FEWEST_EMPTIES
                || game.number.is_multiple_of(LAST_MOVES_EVERY)
            {
                set.push(sample);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::kernel::Portable;
    use crate::score::Estimate;
    use crate::train::games::{Ply, next_board};

    #[test]
    fn lambda_carries_later_scores_back_as_far_as_the_last_exploring_move() {
        let mut next = Board::START;
        let plies = [(1, true), (4, false), (0, false), (16, false)].map(|(discs, explores)| {
            let (board, square) = (next, next.moves(Portable).first());
            next = next_board(board, square);
            Ply { board, label: Some(Estimate::discs(discs)), square, explores }
        });
        let mut samples = Samples::default();
        samples.add(&LabelledGame { number: 1, plies: plies.into() }, &LabelBias::of(&[]), 0.75);
        let targets: Vec<f32> = samples.fitted.iter().rev().map(|sample| sample.target).collect();
        assert_eq!(targets, [1.0, 10.0, -12.0, 16.0]);
    }

    #[test]
    fn a_position_counts_once_however_it_is_turned_and_is_not_both_fitted_and_held_out() {
        let boards: Vec<Board> = random_positions(1, 30).take(3).map(|it| it.board()).collect();
        let images = |boards: &[Board]| {
            let turned = boards.iter().flat_map(|&it| Symmetry::all().map(move |by| by.board(it)));
            turned.map(|board| Sample { board, target: 0.0 }).collect()
        };
        let mut samples =
            Samples { fitted: images(&boards[..2]), held_out: images(&boards[1..]), games: 0 };
        samples.drop_repeats();
        assert_eq!((samples.fitted.len(), samples.held_out.len()), (2, 1));
        assert_eq!(samples.held_out[0].board, Symmetry::canonical(boards[2]));
    }
}
