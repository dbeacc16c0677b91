//! The groups of squares that the evaluation looks at.
//!
//! A pattern's state is a number with a digit for each of its squares. Every turned or mirrored
//! placement of a pattern shares its rows, and so do states that mirror each other, which makes
//! the evaluation exactly symmetric.

use crate::board::{Square, SquareSet, Symmetry};

/// Patterns whose digits mean the same.
pub(super) struct Family {
    /// The number of values that a digit takes.
    pub base: u16,
    /// Each pattern in one of its placements, and how many placements it has.
    patterns: &'static [(&'static str, usize)],
}

/// A digit is 0 for an empty square, 1 for the mover's disc and 2 for the opponent's.
pub(super) const DISCS: Family = Family {
    base: 3,
    patterns: &[
        ("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2", 4),
        ("a1 b1 c1 a2 b2 c2 a3 b3 c3", 4),
        ("a1 b1 c1 d1 e1 a2 b2 c2 d2 e2", 8),
        ("a2 b2 c2 d2 e2 f2 g2 h2", 4),
        ("a3 b3 c3 d3 e3 f3 g3 h3", 4),
        ("a4 b4 c4 d4 e4 f4 g4 h4", 4),
        ("a1 b2 c3 d4 e5 f6 g7 h8", 2),
        ("b1 c2 d3 e4 f5 g6 h7", 4),
        ("c1 d2 e3 f4 g5 h6", 4),
        ("d1 e2 f3 g4 h5", 4),
    ],
};

/// Who may play where, which depends on discs far outside any pattern. A digit is 0 for a disc,
/// else 1, plus 1 if the mover may play there, plus 2 if the opponent may.
pub(super) const ACCESS: Family =
    Family { base: 5, patterns: &[("a1 b1 c1 a2 b2 a3", 4), ("b1 c1 d1 e1 f1 g1", 4)] };

impl Family {
    /// The placements of all its patterns together.
    pub(super) const fn placement_count(&self) -> usize {
        let (mut pattern, mut count) = (0, 0);
        while pattern < self.patterns.len() {
            count += self.patterns[pattern].1;
            pattern += 1;
        }
        count
    }

    /// The states of all its patterns together. Each has a row.
    pub(super) const fn state_count(&self) -> usize {
        self.first_row(self.placement_count())
    }

    /// For each placement, the row of its pattern's state 0, if the family begins at `offset`.
    pub(super) const fn first_rows<const LANES: usize>(&self, offset: usize) -> [usize; LANES] {
        let (mut rows, mut placement) = ([0; LANES], 0);
        while placement < self.placement_count() {
            rows[placement] = offset + self.first_row(placement);
            placement += 1;
        }
        rows
    }

    const fn first_row(&self, mut placement: usize) -> usize {
        let (mut pattern, mut row) = (0, 0);
        while pattern < self.patterns.len() && placement >= self.patterns[pattern].1 {
            let (squares, placements) = self.patterns[pattern];
            row += (self.base as usize).pow(squares.len().div_ceil("a1 ".len()) as u32);
            placement -= placements;
            pattern += 1;
        }
        row
    }

    /// The squares of every placement, lowest digit first.
    pub(super) fn placements(&self) -> Vec<Vec<Square>> {
        let mut all = Vec::new();
        for (pattern, count) in self.patterns {
            let mut distinct: Vec<Vec<Square>> = Vec::new();
            for image in images(pattern) {
                if distinct.iter().all(|seen| cover(seen) != cover(&image)) {
                    distinct.push(image);
                }
            }
            assert_eq!(distinct.len(), *count, "placements of {pattern}");
            all.extend(distinct);
        }
        all
    }

    /// Adds for each state the lowest row that holds the same state or a mirror image.
    pub(super) fn add_twin_rows(&self, twins: &mut Vec<u32>) {
        let base = u32::from(self.base);
        for (pattern, _) in self.patterns {
            let (images, first) = (images(pattern), twins.len());
            twins.resize(first + base.pow(images[0].len() as u32) as usize, u32::MAX);
            for mirror in images.iter().filter(|image| cover(image) == cover(&images[0])) {
                let mut mirrored = vec![first as u32];
                for square in mirror {
                    let digit = images[0].iter().position(|own| own == square).unwrap_or_default();
                    let (higher, unit) =
                        (mirrored.len() * (base as usize - 1), base.pow(digit as u32));
                    (0..higher).for_each(|state| mirrored.push(mirrored[state] + unit));
                }
                twins[first..]
                    .iter_mut()
                    .zip(mirrored)
                    .for_each(|(twin, row)| *twin = row.min(*twin));
            }
        }
    }
}

fn images(pattern: &str) -> Vec<Vec<Square>> {
    let squares = pattern.split(' ').filter_map(|name| Square::from_name(name.as_bytes()));
    let image =
        |symmetry: Symmetry| squares.clone().map(|square| symmetry.square(square)).collect();
    Symmetry::all().map(image).collect()
}

fn cover(squares: &[Square]) -> SquareSet {
    squares.iter().fold(SquareSet::EMPTY, |set, square| set | square.set())
}
