//! The states of many patterns at once, as one vector.

use std::ops::Add;

use bytemuck::Zeroable;

use super::patterns::Family;
use crate::board::{Square, SquareSet};

/// A number for each placement of a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Digits<const LANES: usize>(pub [u16; LANES]);

impl<const LANES: usize> Add for Digits<LANES> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }
}

/// The digits of every set of squares within one row of the board. Any set takes eight lookups,
/// with no branch to mispredict.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct DigitTable<const LANES: usize>([[Digits<LANES>; 256]; 8]);

impl<const LANES: usize> DigitTable<LANES> {
    pub(super) fn new(family: &Family) -> Box<Self> {
        let mut table: Box<Self> = bytemuck::zeroed_box();
        for (lane, squares) in family.placements().iter().enumerate() {
            for (digit, square) in (0..).zip(squares) {
                table.0[usize::from(square.row())][1 << square.column()].0[lane] =
                    family.base().pow(digit);
            }
        }
        for row in &mut table.0 {
            for squares in 1..row.len() {
                let lowest = 1 << squares.trailing_zeros();
                row[squares] = row[lowest] + row[squares ^ lowest];
            }
        }
        table
    }

    /// For each placement, the number that has the digit 1 for each of `squares`.
    #[inline(always)]
    pub(super) fn of(&self, squares: SquareSet) -> Digits<LANES> {
        let [a, b, c, d, e, f, g, h] = squares.0.to_le_bytes();
        let upper = self.row(0, a) + self.row(1, b) + (self.row(2, c) + self.row(3, d));
        upper + (self.row(4, e) + self.row(5, f) + (self.row(6, g) + self.row(7, h)))
    }

    #[inline(always)]
    pub(super) fn of_square(&self, square: Square) -> Digits<LANES> {
        self.row(square.index() / 8, 1 << square.column())
    }

    #[inline(always)]
    fn row(&self, row: usize, squares: u8) -> Digits<LANES> {
        self.0[row][usize::from(squares)]
    }
}
