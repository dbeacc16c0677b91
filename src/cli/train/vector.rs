//! Short vectors of floats. The compiler vectorises plain loops over them poorly, so they go
//! through the kernel.

use std::ops::Index;

use bytemuck::{Pod, Zeroable};

use crate::kernel::Kernel;
use crate::kernel::layers::Floats;

pub(super) const LANES: usize = size_of::<Floats>() / size_of::<f32>();

/// `BLOCKS` times [`LANES`] floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Vector<const BLOCKS: usize>([Floats; BLOCKS]);

impl<const BLOCKS: usize> Vector<BLOCKS> {
    /// Adding this zero changes nothing, not even the sign of another zero, so it costs nothing.
    pub(super) const ZERO: Self = Self::splat(-0.0);

    #[inline(always)]
    pub(super) const fn splat(value: f32) -> Self {
        Self([[value; LANES]; BLOCKS])
    }

    /// Adds the product of `a` and `b` in each lane.
    #[inline(always)]
    pub(super) fn plus_product(mut self, kernel: impl Kernel, a: Self, b: Self) -> Self {
        for block in 0..BLOCKS {
            self.0[block] = kernel.multiply_add(a.0[block], b.0[block], self.0[block]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, kernel: impl Kernel, factor: f32, other: Self) {
        *self = self.plus_product(kernel, Self::splat(factor), other);
    }

    #[inline(always)]
    pub(super) fn times(self, kernel: impl Kernel, other: Self) -> Self {
        Self::ZERO.plus_product(kernel, self, other)
    }

    /// Zero in the lanes where `test` is not above zero.
    #[inline(always)]
    pub(super) fn where_positive(mut self, kernel: impl Kernel, test: Self) -> Self {
        for block in 0..BLOCKS {
            self.0[block] = kernel.where_positive(test.0[block], self.0[block]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn positive(self, kernel: impl Kernel) -> Self {
        self.where_positive(kernel, self)
    }

    #[inline(always)]
    pub(super) fn sum(self, kernel: impl Kernel) -> f32 {
        let mut lanes = Vector::<1>::ZERO;
        for block in self.0 {
            lanes.add_scaled(kernel, 1.0, Vector([block]));
        }
        let four = |at: usize| (lanes[at] + lanes[at + 4]) + (lanes[at + 8] + lanes[at + 12]);
        (four(0) + four(2)) + (four(1) + four(3))
    }

    #[inline(always)]
    pub(super) fn lanes_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }
}

impl<const BLOCKS: usize> Index<usize> for Vector<BLOCKS> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0.as_flattened()[lane]
    }
}
