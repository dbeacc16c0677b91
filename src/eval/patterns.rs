//! The groups of squares that the evaluation looks at.
//!
//! A pattern's state is a number with a digit for each of its squares. Every rotated or mirrored
//! placement of a pattern shares its rows, and so do states that mirror each other, which makes
//! the evaluation exactly symmetric.
//!
//! Most patterns belong to a corner and are written as a1 sees them. A line that runs between two
//! corners is so read twice, once from each end.

use std::iter::zip;

use crate::board::{Square, SquareSet, Symmetry};

pub(crate) const CORNERS: usize = 4;

/// Patterns whose digits mean the same.
pub(super) struct Family {
    /// For each value of a digit, what it becomes when the players change sides.
    reversed_digits: &'static [u32],
    pub corner: Patterns,
    pub centre: Patterns,
}

/// Each pattern in one of its placements, and how many it has in one corner or in the centre.
pub(super) struct Patterns(&'static [(&'static str, usize)]);

/// A digit is 0 for an empty square, 1 for the mover's disc and 2 for the opponent's.
pub(super) const DISCS: Family = Family {
    reversed_digits: &[0, 2, 1],
    corner: Patterns(&[
        ("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2", 2),
        ("a1 b1 c1 a2 b2 c2 a3 b3 c3", 1),
        ("a1 b1 c1 d1 e1 a2 b2 c2 d2 e2", 2),
        ("a2 b2 c2 d2 e2 f2 g2 h2", 2),
        ("a1 b2 c3 d4 e5 f6 g7 h8", 1),
        ("b1 c2 d3 e4 f5 g6 h7", 2),
        ("g1 f2 e3 d4 c5 b6 a7 d3 c4", 1),
        ("f1 e2 d3 c4 b5 a6 d2 c3 b4", 1),
        ("e1 d2 c3 b4 a5 c2 b3 d3 c4", 1),
        ("d1 c2 b3 a4 e1 d2 c3 b4 a5", 1),
    ]),
    centre: Patterns(&[("a3 b3 c3 d3 e3 f3 g3 h3", 4), ("a4 b4 c4 d4 e4 f4 g4 h4", 4)]),
};

/// Who may play where, which depends on discs far outside any pattern. A digit is 0 for a disc,
/// else 1, plus 1 if the mover may play there, plus 2 if the opponent may.
pub(super) const ACCESS: Family = Family {
    reversed_digits: &[0, 1, 3, 2, 4],
    corner: Patterns(&[
        ("a1 b1 c1 a2 b2 a3", 1),
        ("b1 c1 d1 b2 c2 d2", 2),
        ("b2 c2 d2 b3 c3 b4", 1),
        ("a1 b1 c1 d1 e1 f1", 2),
    ]),
    centre: Patterns(&[]),
};

impl Patterns {
    pub(super) const fn placement_count(&self) -> usize {
        let (mut pattern, mut count) = (0, 0);
        while pattern < self.0.len() {
            count += self.0[pattern].1;
            pattern += 1;
        }
        count
    }

    /// The states of all the patterns before the one that has `placement`. Each has a row.
    const fn states_before(&self, base: u16, mut placement: usize) -> usize {
        let (mut pattern, mut states) = (0, 0);
        while pattern < self.0.len() && placement >= self.0[pattern].1 {
            let (squares, placements) = self.0[pattern];
            states += (base as usize).pow(squares.len().div_ceil("a1 ".len()) as u32);
            placement -= placements;
            pattern += 1;
        }
        states
    }

    /// The squares of every placement that `symmetries` give, lowest digit first.
    fn placements(&self, symmetries: &[Symmetry]) -> Vec<Vec<Square>> {
        let mut all = Vec::new();
        for (pattern, count) in self.0 {
            let mut distinct: Vec<Vec<Square>> = Vec::new();
            for image in images(pattern, symmetries) {
                if distinct.iter().all(|seen| cover(seen) != cover(&image)) {
                    distinct.push(image);
                }
            }
            assert_eq!(distinct.len(), *count, "placements of {pattern}");
            all.extend(distinct);
        }
        all
    }
}

/// One pattern, as far as its rows go.
pub(super) struct Shape {
    /// Lowest digit first.
    squares: Vec<Square>,
    /// The same squares as its one mirror image has them, or as they are if it has none.
    mirror: Vec<Square>,
    reversed_digits: &'static [u32],
}

/// Every pattern, in the order of their rows.
pub(super) fn shapes() -> impl Iterator<Item = Shape> {
    [DISCS, ACCESS].into_iter().flat_map(|Family { reversed_digits, corner, centre }| {
        let parts = [(corner, onto(CORNER_SQUARES[0])), (centre, Vec::from_iter(Symmetry::all()))];
        parts.into_iter().flat_map(move |(patterns, symmetries)| {
            patterns.0.iter().map(move |(pattern, _)| {
                let mut images = images(pattern, &symmetries);
                let squares = images[0].clone();
                images.retain(|image| cover(image) == cover(&squares));
                assert!(images.len() <= 2, "{pattern} has more than one mirror image");
                Shape { squares, mirror: images.swap_remove(images.len() - 1), reversed_digits }
            })
        })
    })
}

impl Shape {
    pub(super) fn state_count(&self) -> usize {
        self.reversed_digits.len().pow(self.squares.len() as u32)
    }

    /// The pattern of its first `count` squares, which must be their own mirror image if all are.
    pub(super) fn cut_to(mut self, count: usize) -> Option<Self> {
        self.squares.truncate(count);
        self.mirror.truncate(count);
        (count > 0).then_some(self)
    }

    /// Visits the twins of each state in turn, if the pattern begins at row `first`.
    pub(super) fn for_each_twins(&self, first: usize, mut visit: impl FnMut(Twins)) {
        let Self { squares, mirror, reversed_digits } = self;
        let same_digits = Vec::from_iter(0..reversed_digits.len() as u32);
        let views = [&same_digits[..], reversed_digits]
            .map(|digits| [squares, mirror].map(|mirror| View::new(squares, mirror, digits)));
        for high in 0..views[0][0].highs.len() {
            let [mirrored, reversed] = views.each_ref().map(|[plain, mirror]| {
                let states = zip(plain.states_with(high), mirror.states_with(high));
                states.map(|(one, other)| first + one.min(other) as usize)
            });
            for (mirrored, reversed) in zip(mirrored, reversed) {
                visit(Twins { mirrored, reversed });
            }
        }
    }
}

/// What a pattern's states become in a mirror, as the sum of what their low and their high digits
/// become. A table of whole states would slow the program's start.
struct View {
    lows: Vec<u32>,
    highs: Vec<u32>,
}

impl View {
    fn new(squares: &[Square], mirror: &[Square], digits: &[u32]) -> Self {
        let (lows, highs) = mirror.split_at(mirror.len() / 2);
        let [lows, highs] = [lows, highs].map(|part| states_as_seen(squares, part, digits));
        Self { lows, highs }
    }

    /// What the states become whose high digits make the number `high`.
    fn states_with(&self, high: usize) -> impl Iterator<Item = u32> {
        let high = self.highs[high];
        self.lows.iter().map(move |low| high + low)
    }
}

/// For each state of `mirror`, the state of `squares` in which each digit is changed by `digits`.
fn states_as_seen(squares: &[Square], mirror: &[Square], digits: &[u32]) -> Vec<u32> {
    let mut states = vec![0];
    for square in mirror {
        let place = squares.iter().position(|own| own == square).unwrap_or_default();
        let (unit, lower) = ((digits.len() as u32).pow(place as u32), states.len());
        for digit in &digits[1..] {
            states.extend_from_within(..lower);
            states.iter_mut().rev().take(lower).for_each(|state| *state += digit * unit);
        }
    }
    states
}

impl Family {
    /// The number of values that a digit takes.
    pub(super) const fn base(&self) -> u16 {
        self.reversed_digits.len() as u16
    }

    /// The placements on the whole board.
    pub(super) const fn placement_count(&self) -> usize {
        CORNERS * self.corner.placement_count() + self.centre.placement_count()
    }

    /// The states of all its patterns together. Each has a row.
    pub(super) const fn state_count(&self) -> usize {
        self.corner_state_count() + self.centre.states_before(self.base(), usize::MAX)
    }

    const fn corner_state_count(&self) -> usize {
        self.corner.states_before(self.base(), usize::MAX)
    }

    /// For each placement in a corner, the row of state 0, if the family begins at `offset`.
    pub(super) const fn corner_rows<const LANES: usize>(&self, offset: usize) -> [usize; LANES] {
        self.first_rows(&self.corner, offset)
    }

    /// The same for each placement in the centre.
    pub(super) const fn centre_rows<const LANES: usize>(&self, offset: usize) -> [usize; LANES] {
        self.first_rows(&self.centre, offset + self.corner_state_count())
    }

    const fn first_rows<const LANES: usize>(
        &self,
        patterns: &Patterns,
        offset: usize,
    ) -> [usize; LANES] {
        assert!(LANES == patterns.placement_count());
        let (mut rows, mut placement) = ([0; LANES], 0);
        while placement < LANES {
            rows[placement] = offset + patterns.states_before(self.base(), placement);
            placement += 1;
        }
        rows
    }

    /// The squares of every placement, corner by corner and then for the centre.
    pub(super) fn placements(&self) -> Vec<Vec<Square>> {
        let in_corners = CORNER_SQUARES.map(|corner| self.corner.placements(&onto(corner)));
        [in_corners.concat(), self.centre.placements(&Vec::from_iter(Symmetry::all()))].concat()
    }
}

/// The rows of the states that say the same as some state.
#[derive(Clone, Copy)]
pub(super) struct Twins {
    /// The lowest that holds the state or a mirror image.
    pub mirrored: usize,
    /// The same for the state as the other player sees it.
    pub reversed: usize,
}

const CORNER_SQUARES: [usize; CORNERS] = [0, 7, 56, 63];

/// The two symmetries that carry a1 onto `corner`.
fn onto(corner: usize) -> Vec<Symmetry> {
    let a1 = Square::from_index(CORNER_SQUARES[0]);
    Symmetry::all().filter(|symmetry| symmetry.square(a1).index() == corner).collect()
}

fn images(pattern: &str, symmetries: &[Symmetry]) -> Vec<Vec<Square>> {
    let squares = pattern.split(' ').filter_map(|name| Square::from_name(name.as_bytes()));
    let image =
        |symmetry: &Symmetry| squares.clone().map(|square| symmetry.square(square)).collect();
    symmetries.iter().map(image).collect()
}

fn cover(squares: &[Square]) -> SquareSet {
    squares.iter().fold(SquareSet::EMPTY, |set, square| set | square.set())
}
