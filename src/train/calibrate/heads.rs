//! Corrections of the heads for what a search does to their scores.

use crate::board::{Color, Position};
use crate::engine::Engine;
use crate::eval::network::{HEADS, OUTPUT_SHIFT, SPANS, span_index};
use crate::kernel::layers::Head;
use crate::progress::Observer;
use crate::score::Estimate;
use crate::search::Limits;
use crate::train::bias::{Correction, Regression};
use crate::train::samples::Sample;

/// Of the searches that are compared with the games.
const DEPTH: u32 = 8;
/// Labels are timid too, so the targets rest almost wholly on how the games went on.
pub(super) const LAMBDA: f32 = 0.9;

/// The swing of scores is measured between this depth and the two beside it. It is odd.
const TEMPO_DEPTH: u32 = 5;

/// The heads with a tempo bonus. A search picks the leaves whose errors favour the side that moved
/// last, so scores swing between odd and even depths. A bonus for the side to move cancels that.
pub(super) fn with_tempo(
    mut engine: Engine,
    positions: &[Position],
    observer: &Observer,
) -> Box<[Head; HEADS]> {
    // Only the sum of the bonuses of a span's two heads shows in the swing, so they share one.
    let mut spans = [(0_i64, 0_i64); SPANS];
    for position in observer.track("tempo", positions).filter(|it| it.empties() > TEMPO_DEPTH + 1) {
        let [before, odd, after] = [TEMPO_DEPTH - 1, TEMPO_DEPTH, TEMPO_DEPTH + 1]
            .map(|depth| engine.search(position, Limits::default().depth(depth)).score().value.0);
        let (sum, count) = &mut spans[span_index(position.empties() - TEMPO_DEPTH)];
        (*sum, *count) = (*sum + i64::from(2 * odd - before - after), *count + 1);
    }
    let mut heads = Box::new(*engine.weights().heads());
    for (head, (sum, count)) in heads.iter_mut().zip(spans.iter().flat_map(|span| [span; 2])) {
        // A bonus lowers the odd score and raises both even ones, so it enters the sum four times.
        let bonus = (sum << OUTPUT_SHIFT) / (4 * count.max(&1));
        head.output_bias = head.output_bias.wrapping_add(bonus as i32);
    }
    heads
}

/// The heads, stretched and shifted until searches of `samples` hit their targets on average.
///
/// An evaluation that is unsure stays near a draw, as it should. A search knows more than its leaves,
/// yet it returns their timid scores, and any bias toward one colour that their teacher had.
pub(super) fn scaled(
    mut engine: Engine,
    samples: &[Sample],
    observer: &Observer,
) -> Box<[Head; HEADS]> {
    let mut spans = [Regression::default(); SPANS];
    for Sample { board, target } in observer.track("scale", samples) {
        let empties = board.empties().len();
        if empties > DEPTH {
            let limits = Limits::default().depth(DEPTH);
            let score = engine.search(Position::new(board, Color::Black), limits).score().value;
            // One line serves a span's two heads, if it is drawn for the side with even empties.
            let sign = if empties.is_multiple_of(2) { 1.0 } else { -1.0 };
            spans[span_index(empties - DEPTH)]
                .add(sign * score.as_discs(), sign * f64::from(target));
        }
    }

    let mut heads = Box::new(*engine.weights().heads());
    for ([even, odd], line) in heads.as_chunks_mut().0.iter_mut().zip(spans) {
        let Correction { offset, slope } = line.correction();
        even.stretch(1.0 + slope, offset);
        odd.stretch(1.0 + slope, -offset);
    }
    heads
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
    use crate::{Options, Weights};

    #[test]
    fn searches_come_to_agree_with_targets_that_are_bolder_and_lean_to_one_side() {
        let (old, options) = (Weights::embedded(), Options { hash_mb: 1, ..Options::default() });
        let engine = |weights| Engine::with_weights(options.clone(), weights).unwrap();
        let limits = Limits::default().depth(DEPTH);
        let score =
            |weights: &_, at| engine(Clone::clone(weights)).search(at, limits).score().discs();
        let close = random_positions(1, 22).map(|position| (position, score(&old, position)));
        let close = Vec::from_iter(close.filter(|(_, score)| score.abs() < 15.0).take(20));
        let target = |score: f64| 1.3 * score + 3.0;
        let samples = close
            .iter()
            .map(|&(it, score)| Sample { board: it.board(), target: target(score) as f32 });
        let samples = Vec::from_iter(samples.cycle().take(2000));
        let heads = scaled(engine(old.clone()), &samples, &Observer::default());
        let new = old.with(heads, old.calibration.clone()).unwrap().into();
        let [before, after] = [old, new].map(|weights| {
            close.iter().map(|&(it, was)| (score(&weights, it) - target(was)).abs()).sum::<f64>()
        });
        assert!(after < before / 2.0, "{after} {before}");
    }
}
