//! Short vectors of floats.
//!
//! Each operation is a plain loop that is always inlined, so inside `accelerate!` it becomes
//! that kernel's instructions. Products are rounded before they are added, so every kernel gives the
//! same result.

use std::ops::{Add, AddAssign, Index, Mul};

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Vector<const LANES: usize>([f32; LANES]);

/// The floats in a cache line, and in the widest register.
pub(super) const BLOCK: usize = 16;

impl<const LANES: usize> Vector<LANES> {
    /// Adding this zero changes nothing, not even the sign of another zero, so it costs nothing.
    pub(super) const ZERO: Self = Self([-0.0; LANES]);

    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    /// Zero in the lanes where `test` is not above zero.
    #[inline(always)]
    pub(super) fn where_positive(self, test: Self) -> Self {
        self.combine(test, |value, test| if test > 0.0 { value } else { 0.0 })
    }

    #[inline(always)]
    pub(super) fn positive(self) -> Self {
        self.where_positive(self)
    }

    /// Adds in an order that lets whole registers work at once.
    #[inline(always)]
    pub(super) fn sum(self) -> f32 {
        const { assert!(LANES.is_multiple_of(BLOCK)) };
        let mut lanes = Vector::<BLOCK>::ZERO;
        for &block in self.0.as_chunks().0 {
            lanes += Vector(block);
        }
        let four = |at: usize| (lanes[at] + lanes[at + 4]) + (lanes[at + 8] + lanes[at + 12]);
        (four(0) + four(2)) + (four(1) + four(3))
    }

    #[inline(always)]
    pub(super) fn lanes_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

impl<const LANES: usize> Add for Vector<LANES> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.combine(other, f32::add)
    }
}

impl<const LANES: usize> AddAssign for Vector<LANES> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const LANES: usize> Mul for Vector<LANES> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.combine(other, f32::mul)
    }
}

impl<const LANES: usize> Mul<f32> for Vector<LANES> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; LANES])
    }
}

impl<const LANES: usize> Index<usize> for Vector<LANES> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}
