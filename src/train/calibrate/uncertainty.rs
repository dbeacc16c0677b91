//! Fitting the heads that tell how far the evaluation of a position can be trusted.
//!
//! They learn how far a short search moves the evaluation.

use bytemuck::{Zeroable, cast};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Board, Color, Position};
use crate::engine::Engine;
use crate::eval::network::{SPANS, span_index};
use crate::eval::uncertainty::{Uncertainty, UncertaintyHead};
use crate::kernel::Portable;
use crate::kernel::layers::WIDTH;
use crate::progress::Observer;
use crate::search::Limits;
use crate::train::games::next_board;
use crate::train::vector::Vector;

const TERMS: usize = 3 * WIDTH;
const DEPTH: u32 = 3;
/// A search mostly judges positions that are a bad move or two away from those of games.
const MOST_RANDOM_MOVES: u32 = 2;

const EPOCHS: usize = 8;
const LEARNING_RATE: f32 = 0.0005;
/// With fewer examples a head would learn only noise, and finds every position usual.
const FEWEST_EXAMPLES: usize = 5 * TERMS;
/// A few errors are huge. They count as this many times the usual one.
const LARGEST_ERROR: f32 = 8.0;

struct Example {
    terms: [i16; TERMS],
    error: f32,
}

/// `engine` prunes nothing.
pub(super) fn heads(
    mut engine: Engine,
    boards: &[Board],
    observer: &Observer,
) -> [UncertaintyHead; SPANS] {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut spans: [Vec<Example>; SPANS] = Default::default();
    for board in observer.track("uncertainty", boards) {
        let board = after_random_moves(board, &mut rng);
        let Some(terms) = engine.weights().evaluator().terms_of(Portable, board) else { continue };
        let report =
            engine.search(Position::new(board, Color::Black), Limits::default().depth(DEPTH));
        let error = (report.score().value - engine.estimate(board)).as_discs().abs() as f32;
        spans[span_index(board.empties().len())].push(Example { terms: cast(terms), error });
    }
    spans.map(|examples| fit(examples, &mut rng))
}

fn after_random_moves(mut board: Board, rng: &mut Pcg64Mcg) -> Board {
    for _ in 0..rng.random_range(0..=MOST_RANDOM_MOVES) {
        let moves = board.moves(Portable);
        let square = moves.nth(rng.random_range(0..moves.len().max(1)));
        board = square.map_or(board, |square| next_board(board, square));
    }
    board
}

/// Gradient descent on standardised terms. A residual counts relative to the prediction, since a large
/// error also varies more.
fn fit(mut examples: Vec<Example>, rng: &mut Pcg64Mcg) -> UncertaintyHead {
    let count = examples.len() as f32;
    let usual = examples.iter().map(|example| example.error).sum::<f32>() / count;
    if examples.len() < FEWEST_EXAMPLES || usual == 0.0 {
        return UncertaintyHead::zeroed();
    }
    let floats = |example: &Example| -> Vector<TERMS> { cast(example.terms.map(f32::from)) };
    let mean_of = |value: &dyn Fn(&Example) -> Vector<TERMS>| {
        examples.iter().fold(Vector::ZERO, |sum, example| sum + value(example)) * count.recip()
    };
    let minus_means = mean_of(&floats) * -1.0;
    let variances =
        mean_of(&|example| (floats(example) + minus_means) * (floats(example) + minus_means));
    let units: Vector<TERMS> =
        cast(cast::<_, [f32; TERMS]>(variances).map(|it| (it + 1.0).sqrt().recip()));

    let (mut weights, mut bias) = (Vector::<TERMS>::ZERO, 0.0);
    let (steps, mut step) = ((EPOCHS * examples.len()) as f32, 0.0);
    for _ in 0..EPOCHS {
        examples.shuffle(rng);
        for example in &examples {
            let inputs = (floats(example) + minus_means) * units;
            let predicted = 1.0 + bias + (weights * inputs).sum();
            let residual = (example.error / usual).min(LARGEST_ERROR) - predicted;
            let change = LEARNING_RATE * (1.0 - step / steps) * residual / predicted.max(0.5);
            (weights, bias, step) = (weights + inputs * change, bias + change, step + 1.0);
        }
    }

    let one = f32::from(Uncertainty::USUAL.0) * (1 << UncertaintyHead::SHIFT) as f32;
    let rounded =
        cast::<_, [f32; TERMS]>(weights * units * one).map(|weight| weight.round() as i16);
    let offset = (cast::<_, Vector<TERMS>>(rounded.map(f32::from)) * minus_means).sum();
    UncertaintyHead {
        weights: cast(rounded),
        bias: (bias * one + offset) as i32,
        ..UncertaintyHead::zeroed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Kernel;

    #[test]
    fn a_head_finds_the_term_that_tells_the_error() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let example = |_| {
            let terms: [i16; TERMS] = std::array::from_fn(|_| rng.random_range(0..1000));
            Example { terms, error: f32::from(500 + terms[7]) * rng.random_range(0.5..1.5) }
        };
        let head = fit((0..4000).map(example).collect(), &mut rng);
        let predicted = |term: i16| {
            let terms =
                cast::<[i16; TERMS], _>(std::array::from_fn(|at| if at == 7 { term } else { 500 }));
            (Portable.weigh(&head.weights, &terms) + head.bias) >> UncertaintyHead::SHIFT
        };
        assert!((-19..=-13).contains(&predicted(0)) && (12..=18).contains(&predicted(1000)));
    }
}
