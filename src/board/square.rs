use std::fmt;

/// One of the 64 squares, from a1 at the top left to h8 at the bottom right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in `column` (0 is a) and `row` (0 is 1), if both are below 8.
    ///
    /// ```
    /// assert_eq!(outflank::Square::new(5, 4).unwrap().to_string(), "f5");
    /// ```
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < 8 && row < 8 { Some(Self(8 * row + column)) } else { None }
    }

    /// The column, from 0 for a to 7 for h.
    pub const fn column(self) -> u8 {
        self.0 % 8
    }

    /// The row, from 0 for the top to 7 for the bottom.
    pub const fn row(self) -> u8 {
        self.0 / 8
    }

    /// All squares in reading order: a1, b1 .. h8.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        debug_assert!(index < 64);
        Self(index as u8)
    }

    /// The remainder changes nothing, but it spares the bounds check of a table lookup.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 64
    }

    /// Reads a name such as `f5` or `F5`.
    pub(crate) const fn from_name(name: &[u8]) -> Option<Self> {
        let [column, row] = *name else { return None };
        Self::new(column.to_ascii_lowercase().wrapping_sub(b'a'), row.wrapping_sub(b'1'))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = [b'a' + self.column(), b'1' + self.row()];
        f.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
