//! Rows in 16-bit fixed point, in which the threads train.
//!
//! A position reads and writes 94 rows, and the CPU's stores bound the speed, so half the bytes take
//! half the time. The steps of common rows are smaller than the last bit. They are rounded
//! stochastically, which keeps their mean.

use bytemuck::{Pod, Zeroable, cast};

use super::model::FloatRow;
use crate::kernel::Kernel;
use crate::kernel::layers::{Lanes, WIDTH};

const HALF: usize = WIDTH / 2;

/// A lane of 1 would be this. The engine's bytes end near a third of it.
const UNIT: f32 = 32768.0;
/// A lane loses this many bits before it is added, so that sums reach to 8.
const SUM_SHIFT: i32 = 3;
/// A gradient of 1 would be this, so each lane of one is clipped at a quarter.
const GRADIENT_UNIT: f32 = 4.0 * UNIT;
/// A step has at most this many bits below the last one of a lane.
const MOST_EXTRA_BITS: i32 = 12;

/// Half of the lanes, which is one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Half([i16; HALF]);

pub(super) type FixedRow = [Half; 2];

#[inline(always)]
pub(super) fn fixed_row(row: FloatRow) -> FixedRow {
    rounded(row * UNIT)
}

#[inline(always)]
pub(super) fn float_row(row: FixedRow) -> FloatRow {
    floats(row) * UNIT.recip()
}

#[inline(always)]
pub(super) fn fixed_gradient(gradient: FloatRow) -> FixedRow {
    rounded(gradient * GRADIENT_UNIT)
}

/// The sum of the `count` rows that `row` gives.
#[inline(always)]
pub(super) fn sum(kernel: impl Kernel, count: usize, row: impl Fn(usize) -> FixedRow) -> FloatRow {
    let mut sum = [0; WIDTH];
    for place in 0..count {
        let mut lanes: Lanes = cast(row(place));
        for lane in &mut lanes {
            *lane >>= SUM_SHIFT;
        }
        sum = kernel.add_lanes(sum, lanes);
    }
    // Each lane was rounded down, by half of the lost range on average.
    let unit = (1 << SUM_SHIFT) as f32;
    floats(cast(sum)) * (unit / UNIT) + cast([count as f32 * (unit - 1.0) / 2.0 / UNIT; WIDTH])
}

#[inline(always)]
fn floats(row: FixedRow) -> FloatRow {
    let (lanes, mut floats): ([i16; WIDTH], _) = (cast(row), [0.0; WIDTH]);
    for lane in 0..WIDTH {
        floats[lane] = f32::from(lanes[lane]);
    }
    cast(floats)
}

#[inline(always)]
fn rounded(row: FloatRow) -> FixedRow {
    // Adding this leaves the nearest integer in the low bits. A cast would not become vector code.
    const ROUNDER: f32 = (3 << 22) as f32;
    const MOST: f32 = i16::MAX as f32;
    let mut lanes = [0; WIDTH];
    for lane in 0..WIDTH {
        lanes[lane] = (row[lane].clamp(-MOST, MOST) + ROUNDER).to_bits() as i16;
    }
    cast(lanes)
}

/// How finely steps are computed before they are rounded.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    extra_bits: i32,
}

impl Precision {
    /// The finest at which the [`factor`](Self::factor) of the `highest_rate` fits its 16 bits.
    pub(super) fn new(highest_rate: f32) -> Self {
        let room = f32::from(i16::MAX) / Self { extra_bits: 0 }.scale() / highest_rate;
        Self { extra_bits: (room as u32).clamp(1, 1 << MOST_EXTRA_BITS).ilog2() as i32 }
    }

    fn scale(self) -> f32 {
        (1 << (i16::BITS as i32 + self.extra_bits)) as f32 * UNIT / GRADIENT_UNIT
    }

    /// What a gradient is multiplied by for a step of descent at `rate`.
    pub(super) fn factor(self, rate: f32) -> i16 {
        (-rate * self.scale()).round() as i16
    }

    /// Uniform noise up to a lane's last bit, from `random` bits. It is half of its own last bit
    /// higher, as the product that it is added to is rounded down.
    #[inline(always)]
    pub(super) fn dither(self, random: [u16; HALF]) -> Half {
        let mut dither = [0; HALF];
        for lane in 0..HALF {
            dither[lane] = (((random[lane] >> 1 >> (14 - self.extra_bits)) + 1) >> 1) as i16;
        }
        Half(dither)
    }
}

impl Half {
    /// Adds `gradient * factor`, rounded up or down by the `dither`.
    #[inline(always)]
    pub(super) fn step(&mut self, gradient: Self, factor: i16, dither: Self, precision: Precision) {
        for lane in 0..HALF {
            let product = ((i32::from(gradient.0[lane]) * i32::from(factor)) >> i16::BITS) as i16;
            let step =
                product.wrapping_add(dither.0[lane]).wrapping_shr(precision.extra_bits as u32);
            self.0[lane] = self.0[lane].saturating_add(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::kernel::Portable;

    #[test]
    fn steps_far_below_the_last_bit_add_up_without_bias() {
        const STEPS: usize = 100_000;
        let (mut rng, precision, rate) = (Pcg64Mcg::seed_from_u64(1), Precision::new(0.045), 4e-4);
        let (mut row, mut exact) = (FixedRow::zeroed(), FloatRow::ZERO);
        for _ in 0..STEPS {
            let lean = |lane| (lane % 3) as f32 * 0.005 - 0.005 + rng.random_range(-0.02..0.02);
            let gradient: FloatRow = cast(std::array::from_fn::<f32, WIDTH, _>(lean));
            for (half, gradient) in row.iter_mut().zip(fixed_gradient(gradient)) {
                half.step(
                    gradient,
                    precision.factor(rate),
                    precision.dither(rng.random()),
                    precision,
                );
            }
            exact += gradient * -rate;
        }
        let errors = float_row(row) + exact * -1.0;
        assert!(exact[0] > 0.15 && (errors.sum() / WIDTH as f32).abs() < 0.002);
        assert!((0..WIDTH).all(|lane| errors[lane].abs() < 0.02));
    }

    #[test]
    fn a_sum_is_that_of_the_floats() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let rows: [FloatRow; 19] =
            std::array::from_fn(|_| cast([(); WIDTH].map(|()| rng.random_range(-0.1..0.4_f32))));
        let found = sum(Portable, rows.len(), |place| fixed_row(rows[place]));
        let errors = rows.iter().fold(found, |errors, &row| errors + row * -1.0);
        assert!((0..WIDTH).all(|lane| errors[lane].abs() < 1.2e-3));
    }
}
