//! Between the floating-point network that is trained and the integer one that is run.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::model::{DISCS_PER_UNIT, FloatHead, FloatRow};
use crate::eval::network::{HEADS, OUTPUT_SHIFT};
use crate::kernel::layers::{HIDDEN, HIDDEN_SHIFT, Head, Lanes, Row, SQUARE_SHIFT, Terms, WIDTH};
use crate::score::Estimate;

/// What 1 becomes in the integers: as a score, as an output, and as a hidden sum.
const HUNDREDTHS: f32 = DISCS_PER_UNIT * Estimate::PER_DISC as f32;
const OUTPUT_UNIT: f32 = HUNDREDTHS * (1 << OUTPUT_SHIFT) as f32;
const HIDDEN_UNIT: f32 = (1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32;

/// The root mean square of the weights of the corners' squares, after a fit from nothing.
const USUAL_SQUARE_WEIGHT: f32 = 0.25;
/// With more, the sums of lopsided boards would be cut off before they are squared.
const LARGEST_SCALE: f32 = 250.0;

/// All but this share of a lane's values are scaled to at most `USUAL_REACH`. With more, rounding would
/// lose less than the sums that then saturate, and the file would compress less.
const OUTLYING_SHARE: f64 = 1e-5;
const USUAL_REACH: f32 = 64.0;

/// A row that a position picks less often than this is rounded to multiples of the step. Most rows are
/// that rare, so the file compresses by a quarter more, yet a position has only one or two of them.
const RARE_SHARE: f32 = 1e-4;
const RARE_STEP: f32 = 4.0;

impl FloatHead {
    /// The head that [`rounded`](Self::rounded) plies into `head`, if every scale is `scale`.
    fn restored(head: &Head, scale: f32) -> Self {
        let (mut restored, square_scale) = (Self::zeroed(), square_scale(scale));
        restored.output_bias.lanes_mut()[0] = head.output_bias as f32 / OUTPUT_UNIT;
        for unit in 0..HIDDEN {
            restored.hidden_biases.lanes_mut()[unit] =
                head.hidden_biases[unit] as f32 / HIDDEN_UNIT;
            restored.output_weights.lanes_mut()[unit] =
                head.output_weights[unit] as f32 / HUNDREDTHS;
        }
        let unscaled = |weights: Lanes, scale: f32| {
            bytemuck::cast(weights.map(|weight| f32::from(weight) * scale / OUTPUT_UNIT))
        };
        restored.linear_weights = unscaled(head.direct_weights.sums, scale);
        restored.square_weights = unscaled(head.direct_weights.squares, square_scale);
        restored.corner_square_weights = unscaled(head.direct_weights.corner_squares, square_scale);
        for lane in 0..WIDTH {
            for (weight, pair) in restored.hidden_weights[lane]
                .lanes_mut()
                .iter_mut()
                .zip(head.hidden_weights[lane / 2])
            {
                *weight = f32::from(pair[lane % 2]) * square_scale / HIDDEN_UNIT;
            }
        }
        restored
    }

    /// This head in integers, for rows whose lanes were multiplied by `scales`.
    fn rounded(&self, scales: &[f32; WIDTH]) -> Head {
        let square_scales = scales.map(square_scale);
        let scaled = |weights: FloatRow, scales: &[f32; WIDTH]| {
            from_fn(|lane| (weights[lane] * OUTPUT_UNIT / scales[lane]).round() as i16)
        };
        let mut head = Head {
            direct_weights: Terms {
                sums: scaled(self.linear_weights, scales),
                squares: scaled(self.square_weights, &square_scales),
                corner_squares: scaled(self.corner_square_weights, &square_scales),
            },
            hidden_biases: from_fn(|unit| (self.hidden_biases[unit] * HIDDEN_UNIT).round() as i32),
            output_weights: from_fn(|unit| (self.output_weights[unit] * HUNDREDTHS).round() as i32),
            output_bias: (self.output_bias[0] * OUTPUT_UNIT).round() as i32,
            ..Head::zeroed()
        };
        for (lane, square_scale) in square_scales.iter().enumerate() {
            for unit in 0..HIDDEN {
                let weight = self.hidden_weights[lane][unit];
                head.hidden_weights[lane / 2][unit][lane % 2] =
                    (weight * HIDDEN_UNIT / square_scale).round() as i16;
            }
        }
        head
    }
}

/// The scale of a square, given that of its sum.
fn square_scale(scale: f32) -> f32 {
    scale * scale / (1 << SQUARE_SHIFT) as f32
}

/// The inverse of [`quantise`], up to a factor in each lane that the heads make up for.
///
/// The scale is the one that gives the heads their usual size. Under a fixed one they would grow from
/// fit to fit as the rows shrank, until they no longer fitted their integers.
pub(super) fn restore(rounded: &[Row], heads: &[Head], rows: &mut [FloatRow]) -> Vec<FloatHead> {
    let weights = heads.iter().flat_map(|head| head.direct_weights.corner_squares);
    let squares: f32 = weights.map(|weight| f32::from(weight).powi(2)).sum();
    let size = (squares / (heads.len() * WIDTH) as f32).sqrt() / OUTPUT_UNIT;
    let scale = (USUAL_SQUARE_WEIGHT / size / square_scale(1.0)).sqrt();
    let scale = scale.clamp(f32::from(i8::MAX), 2.0 * LARGEST_SCALE);
    for (row, rounded) in rows.iter_mut().zip(rounded) {
        row.lanes_mut().copy_from_slice(&rounded.map(|lane| f32::from(lane) / scale));
    }
    heads.iter().map(|head| FloatHead::restored(head, scale)).collect()
}

/// The network in the integers that the engine runs. `share` tells how often a position picks a row.
pub(super) fn quantise(
    rows: &[FloatRow],
    heads: &[FloatHead],
    share: impl Fn(usize) -> f32,
) -> (Vec<Row>, Box<[Head; HEADS]>) {
    // A lane shares its scale with the one that it changes places with.
    let half_scales: [f32; WIDTH / 2] = from_fn(|lane| {
        let values = rows.iter().flat_map(|row| [row[lane], row[lane + WIDTH / 2]]);
        let mut sizes: Vec<f32> = values.map(f32::abs).collect();
        let rank = (sizes.len() as f64 * (1.0 - OUTLYING_SHARE)) as usize;
        LARGEST_SCALE.min(USUAL_REACH / *sizes.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    let scales = from_fn(|lane| half_scales[lane % (WIDTH / 2)]);
    let round_row = |(kind, row): (usize, &FloatRow)| {
        let step = if share(kind) < RARE_SHARE { RARE_STEP } else { 1.0 };
        from_fn(|lane| ((row[lane] * scales[lane] / step).round() * step) as i8)
    };
    let heads = Box::new(from_fn(|index| heads[index].rounded(&scales)));
    (rows.iter().enumerate().map(round_row).collect(), heads)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::eval::folding::Folding;
    use crate::eval::{Calibration, Weights};
    use crate::kernel::Portable;

    #[test]
    fn restoring_and_rounding_again_keeps_the_evaluation() {
        let (old, folding) = (Weights::embedded(), Folding::new());
        let mut rows = vec![FloatRow::ZERO; folding.count];
        let heads = restore(&old.folded_rows(&folding), old.heads(), &mut rows);
        let (rows, heads) = quantise(&rows, &heads, |_| 1.0);
        let new = Weights::new(&folding, &rows, heads, Calibration::blank()).unwrap();
        for position in (1..60).flat_map(|empties| random_positions(1, empties).take(2)) {
            let [old, new] = [&*old, &new]
                .map(|weights| weights.evaluator().evaluate(Portable, position.board()));
            assert!((old - new).as_discs().abs() < 0.5, "{old:?} {new:?}");
        }
    }
}
