//! The network of [`crate::eval::network`] in floating point: its gradient, and its rounding.

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use rand::{Rng, RngExt};

use crate::eval::network::{HEADS, OUTPUT_SHIFT, Row};
use crate::kernel::layers::{HIDDEN, HIDDEN_SHIFT, Head, WIDTH};
use crate::score::Estimate;

/// An output of 1 is this many discs, which keeps all values of the network near 1.
pub(super) const DISCS_PER_UNIT: f32 = 16.0;

/// A few rows reach far beyond the rest. Clipping this share of them buys precision for all.
const CLIPPED_SHARE: f64 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FloatRow(pub [f32; WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FloatHead {
    hidden_weights: [[f32; HIDDEN]; WIDTH],
    hidden_biases: [f32; HIDDEN],
    output_weights: [f32; HIDDEN],
    linear_weights: [f32; WIDTH],
    output_bias: f32,
}

const HEAD_VALUES: usize = size_of::<FloatHead>() / size_of::<f32>();

/// What a forward pass leaves for the backward one.
pub(super) struct Activations {
    sums: [f32; WIDTH],
    hidden: [f32; HIDDEN],
    pub output: f32,
}

impl FloatHead {
    pub(super) fn random(rng: &mut impl Rng) -> Self {
        let mut head = Self::zeroed();
        let reach = (3.0 / WIDTH as f32).sqrt();
        head.values_mut().fill_with(|| rng.random_range(-reach..reach));
        Self { hidden_biases: [0.0; HIDDEN], output_bias: 0.0, ..head }
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[f32; HEAD_VALUES] {
        cast_ref(self)
    }

    #[inline(always)]
    pub(super) fn values_mut(&mut self) -> &mut [f32; HEAD_VALUES] {
        cast_mut(self)
    }

    #[inline(always)]
    pub(super) fn forward(&self, sums: [f32; WIDTH]) -> Activations {
        let mut hidden = self.hidden_biases;
        for (sum, weights) in sums.iter().zip(&self.hidden_weights) {
            add_scaled(&mut hidden, sum.max(0.0), weights);
        }
        for unit in &mut hidden {
            *unit = unit.max(0.0);
        }
        let output = self.output_bias
            + dot(&sums, &self.linear_weights)
            + dot(&hidden, &self.output_weights);
        Activations { sums, hidden, output }
    }

    /// Adds this head's part of the loss's gradient to `gradient`, and returns the part of the
    /// sums. `slope` is the loss's derivative by the output.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        seen: &Activations,
        slope: f32,
        gradient: &mut Self,
    ) -> [f32; WIDTH] {
        let mut by_hidden = [0.0; HIDDEN];
        for (unit, by_unit) in by_hidden.iter_mut().enumerate() {
            *by_unit =
                if seen.hidden[unit] > 0.0 { slope * self.output_weights[unit] } else { 0.0 };
        }
        gradient.output_bias += slope;
        add_scaled(&mut gradient.linear_weights, slope, &seen.sums);
        add_scaled(&mut gradient.output_weights, slope, &seen.hidden);
        add_scaled(&mut gradient.hidden_biases, 1.0, &by_hidden);

        let mut by_sums = [0.0; WIDTH];
        let mut active =
            (0..WIDTH).fold(0_u64, |mask, lane| mask | u64::from(seen.sums[lane] > 0.0) << lane);
        while active != 0 {
            let lane = active.trailing_zeros() as usize % WIDTH;
            active &= active - 1;
            add_scaled(&mut gradient.hidden_weights[lane], seen.sums[lane], &by_hidden);
            by_sums[lane] = dot(&by_hidden, &self.hidden_weights[lane]);
        }
        add_scaled(&mut by_sums, slope, &self.linear_weights);
        by_sums
    }

    /// This head in integers, for rows whose lanes were multiplied by `scales`.
    fn rounded(&self, scales: &[f32; WIDTH]) -> Head {
        let hundredths = DISCS_PER_UNIT * Estimate::PER_DISC as f32;
        let (hidden_unit, output_unit) =
            ((1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32, hundredths * (1 << OUTPUT_SHIFT) as f32);
        let mut head = Head {
            hidden_biases: self.hidden_biases.map(|bias| (bias * hidden_unit).round() as i32),
            output_weights: self.output_weights.map(|weight| (weight * hundredths).round() as i32),
            output_bias: (self.output_bias * output_unit).round() as i32,
            ..Head::zeroed()
        };
        for (lane, scale) in scales.iter().enumerate() {
            head.linear_weights[lane] =
                (self.linear_weights[lane] * output_unit / scale).round() as i16;
            for (unit, weight) in self.hidden_weights[lane].iter().enumerate() {
                head.hidden_weights[lane / 2][unit][lane % 2] =
                    (weight * hidden_unit / scale).round() as i16;
            }
        }
        head
    }
}

/// The network in the integers that the engine runs.
pub(super) fn quantise(rows: &[FloatRow], heads: &[FloatHead]) -> (Vec<Row>, Box<[Head; HEADS]>) {
    let scales: [f32; WIDTH] = std::array::from_fn(|lane| {
        let mut sizes: Vec<f32> = rows.iter().map(|row| row.0[lane].abs()).collect();
        let rank = (sizes.len() as f64 * (1.0 - CLIPPED_SHARE)) as usize;
        f32::from(i8::MAX) / sizes.select_nth_unstable_by(rank, f32::total_cmp).1.max(1e-3)
    });
    let round_row =
        |row: &FloatRow| std::array::from_fn(|lane| (row.0[lane] * scales[lane]).round() as i8);
    (
        rows.iter().map(round_row).collect(),
        Box::new(std::array::from_fn(|index| heads[index].rounded(&scales))),
    )
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, values: &[f32; N]) {
    for index in 0..N {
        sum[index] += factor * values[index];
    }
}

/// Eight running sums, because a single one would fix an order of additions that no vector has.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f32 = 1e-3;
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let head = FloatHead::random(&mut rng);
        let sums: [f32; WIDTH] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
        let (seen, mut gradient) = (head.forward(sums), FloatHead::zeroed());
        let by_sums = head.backward(&seen, 1.0, &mut gradient);
        let check = |moved: Activations, slope: f32| {
            assert!(((moved.output - seen.output) / STEP - slope).abs() < 0.01);
        };
        for (index, &slope) in gradient.values().iter().enumerate() {
            let mut moved = head;
            moved.values_mut()[index] += STEP;
            check(moved.forward(sums), slope);
        }
        for (lane, slope) in by_sums.into_iter().enumerate() {
            let mut moved = sums;
            moved[lane] += STEP;
            check(head.forward(moved), slope);
        }
    }
}
