//! Scaling scores to the results that they lead to.
//!
//! An evaluation that is unsure stays near a draw, as it should. A search knows more than its leaves,
//! yet it returns their timid scores, and any bias toward one colour that their teacher had. So each
//! stage's heads are stretched and shifted until searches agree, on average, with the games.

use std::sync::Arc;

use crate::board::{Color, Position};
use crate::engine::{Engine, Options};
use crate::eval::Weights;
use crate::eval::network::{HEADS, OUTPUT_SHIFT, SPANS, span_index};
use crate::kernel::layers::Head;
use crate::progress::Observer;
use crate::score::Estimate;
use crate::search::Limits;
use crate::train::bias::{Correction, Regression};
use crate::train::error::Error;
use crate::train::samples::Sample;

/// Of the searches that are compared with the games.
const DEPTH: u32 = 8;
/// Labels are timid too, so the targets rest almost wholly on how the games went on.
pub(super) const LAMBDA: f32 = 0.9;

/// The heads of `weights`, corrected so that searches of `samples` hit their targets on average.
pub(super) fn heads(
    weights: &Arc<Weights>,
    samples: &[Sample],
    observer: &Observer,
) -> Result<Box<[Head; HEADS]>, Error> {
    let options = Options { hash_mb: 1, ..Options::default() };
    let mut engine = Engine::with_weights(options, Arc::clone(weights))?;
    let mut spans = [Regression::default(); SPANS];
    for Sample { board, target } in observer.track("scale", samples) {
        let empties = board.empties().len();
        if empties > DEPTH {
            let limits = Limits::default().depth(DEPTH).aggressive();
            let score = engine.search(Position::new(board, Color::Black), limits).score().value;
            // One line serves a span's two heads, if it is drawn for the side with even empties.
            let sign = if empties.is_multiple_of(2) { 1.0 } else { -1.0 };
            spans[span_index(empties - DEPTH)]
                .add(sign * score.as_discs(), sign * f64::from(target));
        }
    }
    observer.check()?;

    let mut heads = Box::new(*weights.heads());
    for ([even, odd], line) in heads.as_chunks_mut().0.iter_mut().zip(spans) {
        let Correction { offset, slope } = line.correction();
        even.stretch(1.0 + slope, offset);
        odd.stretch(1.0 + slope, -offset);
    }
    Ok(heads)
}

impl Head {
    /// Multiplies every score by `factor`, and then adds `discs`.
    fn stretch(&mut self, factor: f64, discs: f64) {
        let stretched = |weight: i32| (f64::from(weight) * factor).round();
        for weight in
            bytemuck::cast_slice_mut::<_, i16>(std::slice::from_mut(&mut self.direct_weights))
        {
            *weight = stretched((*weight).into()) as i16;
        }
        self.output_weights = self.output_weights.map(|weight| stretched(weight) as i32);
        self.output_bias =
            stretched(self.output_bias) as i32 + (Estimate::from_discs(discs).0 << OUTPUT_SHIFT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;

    #[test]
    fn searches_come_to_agree_with_targets_that_are_bolder_and_lean_to_one_side() {
        let old = Weights::embedded();
        let score = |weights: &Arc<Weights>, position| {
            let options = Options { hash_mb: 1, ..Options::default() };
            let mut engine = Engine::with_weights(options, Arc::clone(weights)).unwrap();
            engine
                .search(position, Limits::default().depth(DEPTH).aggressive())
                .score()
                .value
                .as_discs()
        };
        let close = random_positions(1, 22).map(|position| (position, score(&old, position)));
        let close = Vec::from_iter(close.filter(|(_, score)| score.abs() < 15.0).take(20));
        let target = |score: f64| 1.3 * score + 3.0;
        let samples = close
            .iter()
            .map(|&(it, score)| Sample { board: it.board(), target: target(score) as f32 });
        let samples = Vec::from_iter(samples.cycle().take(2000));
        let heads = heads(&old, &samples, &Observer::default()).unwrap();
        let new = Arc::new(old.with(heads, old.calibration.clone()).unwrap());
        let [before, after] = [old, new].map(|weights| {
            close.iter().map(|&(it, was)| (score(&weights, it) - target(was)).abs()).sum::<f64>()
        });
        assert!(after < before / 2.0, "{after} {before}");
    }
}
