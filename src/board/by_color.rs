use std::ops::{Index, IndexMut};

use super::Color;

/// One value for Black, then one for White.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByColor<T>(pub [T; 2]);

impl<T> ByColor<T> {
    pub(crate) fn from_fn(value_of: impl FnMut(Color) -> T) -> Self {
        Self([Color::Black, Color::White].map(value_of))
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        &self.0[color as usize]
    }
}

impl<T> IndexMut<Color> for ByColor<T> {
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self.0[color as usize]
    }
}
