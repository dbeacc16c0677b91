use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

use super::Square;

/// A set of squares, one bit each. Iterating gives them in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SquareSet(pub u64);

impl Square {
    #[inline(always)]
    pub(crate) const fn set(self) -> SquareSet {
        SquareSet(1 << self.index())
    }
}

impl SquareSet {
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const CORNERS: Self = Self(0x8100_0000_0000_0081);

    #[inline(always)]
    pub(crate) const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn contains(self, square: Square) -> bool {
        self.0 & square.set().0 != 0
    }

    /// The first square in reading order of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as usize % 64)
    }

    /// The `n`th square in reading order, counting from 0.
    #[inline(always)]
    pub(crate) fn nth(self, n: u32) -> Option<Square> {
        self.into_iter().nth(n as usize)
    }

    /// The squares of the set that touch no other.
    #[inline(always)]
    pub(crate) const fn isolated(self) -> Self {
        Self(self.0 & !self.neighbours().0)
    }

    /// The squares that touch one of the set.
    #[inline(always)]
    pub(crate) const fn neighbours(self) -> Self {
        const NOT_A: u64 = 0xfefe_fefe_fefe_fefe;
        let beside = (self.0 << 1) & NOT_A | (self.0 & NOT_A) >> 1;
        let wide = self.0 | beside;
        Self(beside | wide << 8 | wide >> 8)
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

#[derive(Clone)]
pub(crate) struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::from_index(self.0.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for SquareSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitXor for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
