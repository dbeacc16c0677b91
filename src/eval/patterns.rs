//! The groups of squares that the evaluation looks at.
//!
//! A pattern's state is a number in base 3 with a digit for each of its squares: 0 empty, 1 the
//! mover's, 2 the opponent's. Every turned or mirrored placement of a pattern shares its rows, and
//! so do states that mirror each other, which makes the evaluation exactly symmetric.

use crate::board::{Square, SquareSet, Symmetry};

/// Each pattern in one of its placements, and how many placements it has.
const PATTERNS: &[(&str, usize)] = &[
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
];

const fn state_count(squares: &str) -> usize {
    3_usize.pow(squares.len().div_ceil(3) as u32)
}

/// The placements of all patterns together, and the states of all patterns together.
const TOTALS: (usize, usize) = {
    let (mut index, mut placements, mut states) = (0, 0, 0);
    while index < PATTERNS.len() {
        placements += PATTERNS[index].1;
        states += state_count(PATTERNS[index].0);
        index += 1;
    }
    (placements, states)
};
pub(crate) const PLACEMENTS: usize = TOTALS.0;
pub(crate) const STATES: usize = TOTALS.1;

/// For each placement, the row of its pattern's state 0.
pub(super) const FIRST_ROWS: [u32; PLACEMENTS] = {
    let mut rows = [0; PLACEMENTS];
    let (mut pattern, mut placement, mut first) = (0, 0, 0);
    while pattern < PATTERNS.len() {
        let end = placement + PATTERNS[pattern].1;
        while placement < end {
            rows[placement] = first as u32;
            placement += 1;
        }
        first += state_count(PATTERNS[pattern].0);
        pattern += 1;
    }
    rows
};

/// The squares of every placement, lowest digit first.
pub(super) fn placements() -> Vec<Vec<Square>> {
    let mut all = Vec::new();
    for (pattern, count) in PATTERNS {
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

/// For each state of each pattern, the lowest row that holds the same state or a mirror image.
pub(super) fn twin_rows() -> Vec<u32> {
    let mut twins: Vec<u32> = (0..STATES as u32).collect();
    let mut first = 0;
    for (pattern, _) in PATTERNS {
        let images = images(pattern);
        for mirror in images[1..].iter().filter(|image| cover(image) == cover(&images[0])) {
            let mut mirrored = vec![first as u32];
            for square in mirror {
                let digit = images[0].iter().position(|own| own == square).unwrap_or_default();
                let (lower, unit) = (mirrored.len(), 3_u32.pow(digit as u32));
                (0..2 * lower).for_each(|state| mirrored.push(mirrored[state] + unit));
            }
            twins[first..].iter_mut().zip(mirrored).for_each(|(twin, row)| *twin = row.min(*twin));
        }
        first += state_count(pattern);
    }
    twins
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
