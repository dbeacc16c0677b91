//! From games to the positions and targets that the network is fitted to.

use super::bias::LabelBias;
use super::error::Error;
use super::games::LabelledGame;
use crate::board::{Board, Symmetry};

/// The bias of a file's labels is measured on so many of its first games, which wait in memory.
pub(super) const BIAS_GAMES: usize = 50_000;

/// One game in this many is never fitted to. Whole games are held out, because the positions of
/// one game give each other away.
const HOLD_OUT_EVERY: u32 = 101;

/// With fewer empty squares the evaluation is rarely asked, and one game in this many teaches it.
const FEWEST_EMPTIES: u32 = 10;
const LAST_MOVES_EVERY: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// The canonical one of its eight images.
    pub board: Board,
    /// In discs, for the mover.
    pub target: f32,
}

/// The bias of the `games` of one file, which have one teacher, and those games again.
pub(super) fn with_bias(
    mut games: impl Iterator<Item = Result<LabelledGame, Error>>,
) -> Result<(LabelBias, impl Iterator<Item = Result<LabelledGame, Error>>), Error> {
    let first: Vec<_> = games.by_ref().take(BIAS_GAMES).collect::<Result<_, _>>()?;
    Ok((LabelBias::of(&first), first.into_iter().map(Ok).chain(games)))
}

pub(super) fn is_held_out(game: &LabelledGame) -> bool {
    game.number.is_multiple_of(HOLD_OUT_EVERY)
}

/// Targets are TD(λ) returns: (1 - λ) * label + λ * the next position's target. The later course
/// of the game knows more than the position's own search, but is noisier.
pub(super) fn of_game(game: &LabelledGame, bias: &LabelBias, lambda: f32) -> Vec<Sample> {
    let (mut samples, mut later) = (Vec::with_capacity(game.plies.len()), None::<Sample>);
    for ply in game.plies.iter().rev() {
        let Some(label) = ply.label else { break };
        let own = bias.corrected(ply.board, label);
        let sequel = later.filter(|_| !ply.explores).map_or(own, |later| {
            let moves_again = later.board.mover.contains(ply.square);
            if moves_again { later.target } else { -later.target }
        });
        let target = own + lambda * (sequel - own);
        later = Some(Sample { board: ply.board, target });
        if ply.board.empties().len() >= FEWEST_EMPTIES
            || game.number.is_multiple_of(LAST_MOVES_EVERY)
        {
            samples.push(Sample { board: Symmetry::canonical(ply.board), target });
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;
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
        let game = LabelledGame { number: 1, plies: plies.into() };
        let samples = of_game(&game, &LabelBias::of(&[]), 0.75);
        let targets: Vec<f32> = samples.iter().rev().map(|sample| sample.target).collect();
        assert_eq!(targets, [1.0, 10.0, -12.0, 16.0]);
    }
}
