//! The network of [`crate::eval::network`] in floating point, with its gradient.

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use rand::{Rng, RngExt};

use super::vector::{BLOCK, Vector};
use crate::eval::features::CORNERS;
use crate::kernel::layers::{HIDDEN, WIDTH};

/// An output of 1 is this many discs, which keeps all values of the network near 1.
pub(super) const DISCS_PER_UNIT: f32 = 16.0;

pub(super) type FloatRow = Vector<WIDTH>;

pub(super) type Hidden = Vector<HIDDEN>;

/// The sums of the rows of each part of the board, or the loss's derivatives by them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sums {
    pub corners: [FloatRow; CORNERS],
    pub centre: FloatRow,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FloatHead {
    pub hidden_weights: [Hidden; WIDTH],
    pub hidden_biases: Hidden,
    pub output_weights: Hidden,
    pub linear_weights: FloatRow,
    pub square_weights: FloatRow,
    pub corner_square_weights: FloatRow,
    /// Only the first lane is used.
    pub output_bias: Vector<BLOCK>,
}

const HEAD_VALUES: usize = size_of::<FloatHead>() / size_of::<f32>();

/// A head's hidden weights by unit, as the backward pass reads them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Transposed([FloatRow; HIDDEN]);

/// What a forward pass leaves for the backward one.
pub(super) struct Activations {
    corners: [FloatRow; CORNERS],
    whole: FloatRow,
    squares: FloatRow,
    corner_squares: FloatRow,
    hidden: Hidden,
    pub output: f32,
}

impl FloatHead {
    pub(super) fn random(rng: &mut impl Rng) -> Self {
        let mut head = Self::zeroed();
        let reach = (3.0 / WIDTH as f32).sqrt();
        head.values_mut().fill_with(|| rng.random_range(-reach..reach));
        Self { hidden_biases: Vector::ZERO, output_bias: Vector::ZERO, ..head }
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
    pub(super) fn transposed(&self) -> Transposed {
        let mut by_unit = [FloatRow::ZERO; HIDDEN];
        for (unit, weights) in by_unit.iter_mut().enumerate() {
            for (weight, by_lane) in weights.lanes_mut().iter_mut().zip(&self.hidden_weights) {
                *weight = by_lane[unit];
            }
        }
        Transposed(by_unit)
    }

    #[inline(always)]
    pub(super) fn forward(&self, Sums { corners, centre }: Sums) -> Activations {
        let (mut whole, mut corner_squares) = (centre, FloatRow::ZERO);
        for corner in corners {
            whole += corner;
            corner_squares += corner * corner.positive();
        }
        let squares = whole * whole.positive();
        // Two running sums halve the chain of additions that each wait for the one before.
        let (mut even, mut odd) = (self.hidden_biases, Hidden::ZERO);
        for pair in 0..WIDTH / 2 {
            even += self.hidden_weights[2 * pair] * corner_squares[2 * pair];
            odd += self.hidden_weights[2 * pair + 1] * corner_squares[2 * pair + 1];
        }
        let hidden = (even + odd).positive();
        let direct = whole * self.linear_weights
            + squares * self.square_weights
            + corner_squares * self.corner_square_weights;
        let output = self.output_bias[0] + direct.sum() + (hidden * self.output_weights).sum();
        Activations { corners, whole, squares, corner_squares, hidden, output }
    }

    /// Adds this head's part of the loss's gradient to `gradient`, and returns the part of the
    /// sums. `slope` is the loss's derivative by the output.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        transposed: &Transposed,
        seen: &Activations,
        slope: f32,
        gradient: &mut Self,
    ) -> Sums {
        let by_hidden = (self.output_weights * slope).where_positive(seen.hidden);
        gradient.output_bias.lanes_mut()[0] += slope;
        gradient.linear_weights += seen.whole * slope;
        gradient.square_weights += seen.squares * slope;
        gradient.corner_square_weights += seen.corner_squares * slope;
        gradient.output_weights += seen.hidden * slope;
        gradient.hidden_biases += by_hidden;
        for lane in 0..WIDTH {
            gradient.hidden_weights[lane] += by_hidden * seen.corner_squares[lane];
        }

        // The derivative of a square is twice the positive part, so these two are doubled.
        let by_square = self.square_weights * (2.0 * slope);
        let mut by_corner_square = self.corner_square_weights * (2.0 * slope);
        for unit in 0..HIDDEN {
            by_corner_square += transposed.0[unit] * (2.0 * by_hidden[unit]);
        }
        let by_whole = self.linear_weights * slope + seen.whole.positive() * by_square;
        let mut corners = seen.corners;
        for corner in &mut corners {
            *corner = by_whole + corner.positive() * by_corner_square;
        }
        Sums { corners, centre: by_whole }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast;
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        const STEP: f32 = 1e-3;
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let head = FloatHead::random(&mut rng);
        let lanes: [f32; (CORNERS + 1) * WIDTH] =
            std::array::from_fn(|_| rng.random_range(-0.4..0.4));
        let sums = cast(lanes);
        let (seen, mut gradient) = (head.forward(sums), FloatHead::zeroed());
        let by_sums = head.backward(&head.transposed(), &seen, 1.0, &mut gradient);
        let check = |moved: Activations, slope: f32| {
            assert!(((moved.output - seen.output) / STEP - slope).abs() < 0.01);
        };
        for (index, &slope) in gradient.values().iter().enumerate() {
            let mut moved = head;
            moved.values_mut()[index] += STEP;
            check(moved.forward(sums), slope);
        }
        for (lane, &slope) in bytemuck::cast_slice::<_, f32>(&[by_sums]).iter().enumerate() {
            let mut moved = lanes;
            moved[lane] += STEP;
            check(head.forward(cast(moved)), slope);
        }
    }
}
