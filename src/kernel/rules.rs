//! The rules of the game as bit arithmetic, written once for a single mask and for a vector of them.
//!
//! Each kernel only decides which boards and axes share a register. The diagrams show one line of
//! the board with its bits going up to the right: `X` is the mover and `O` the opponent.

use std::ops::{BitAnd, BitOr};

/// One mask, or several that are worked on side by side.
pub(super) trait Masks: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// Shifted toward higher bits. A vector whose lanes are the axes counts in each lane's own step.
    fn up(self, by: u32) -> Self;

    /// Shifted toward lower bits, in the same way.
    fn down(self, by: u32) -> Self;

    /// Wraps from no squares to all.
    fn minus_one(self) -> Self;

    /// Empty in the lanes that share a square with `other`, and unchanged in the rest.
    fn unless_it_meets(self, other: Self) -> Self;
}

impl Masks for u64 {
    #[inline(always)]
    fn up(self, by: u32) -> Self {
        self << by
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        self >> by
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        self.wrapping_sub(1)
    }

    #[inline(always)]
    fn unless_it_meets(self, other: Self) -> Self {
        std::hint::select_unpredictable(self & other == 0, self, 0)
    }
}

/// The squares from which one, two and three flippable discs lead up an axis.
///
/// ```text
/// line     - O O O O X O -
/// one      1 1 1 1 . 1 . .
/// two      1 1 1 . . . . .
/// three    1 1 . . . . . .
/// ```
///
/// A move and the mover's disc are the two ends of a bridge of one to six discs, and a bridge longer
/// than three is a short one and three more. Whichever end the move is, the bridge is the same, so
/// these masks serve both directions. No bridge wraps round the board, since a flippable disc is
/// never the last of its line.
#[derive(Clone, Copy)]
pub(super) struct Bridges<M> {
    one: M,
    two: M,
    three: M,
    step: u32,
}

impl<M: Masks> Bridges<M> {
    /// `flippable` is the opponent's discs that are inside the lines of the axis with this `step`.
    #[inline(always)]
    pub(super) fn new(flippable: M, step: u32) -> Self {
        let one = flippable.down(step);
        let two = one & flippable.down(2 * step);
        Self { one, two, three: two & flippable.down(3 * step), step }
    }

    /// The lower ends of the bridges whose upper end is the mover's. The empty ones are moves.
    #[inline(always)]
    pub(super) fn below(self, mover: M) -> M {
        let Self { one, two, three, step } = self;
        let short =
            one & mover.down(2 * step) | two & mover.down(3 * step) | three & mover.down(4 * step);
        short | three & short.down(3 * step)
    }

    /// The upper ends of the bridges whose lower end is the mover's.
    #[inline(always)]
    pub(super) fn above(self, mover: M) -> M {
        let Self { one, two, three, step } = self;
        let feet = mover | (mover & three).up(3 * step);
        (feet & one).up(2 * step) | (feet & two).up(3 * step) | (feet & three).up(4 * step)
    }
}

/// What a move flips on an up-going `ray`, and perhaps some of the mover's own discs.
///
/// The move flips all that lies before the mover's nearest disc, unless that holds a gap: a square
/// that is neither the mover's nor flippable. Subtracting one finds those squares, since the borrow
/// runs up to the lowest set bit.
///
/// ```text
/// line            * O O X O X - -
/// mover & ray     . . . 1 . 1 . .
/// minus one       1 1 1 . . 1 . .
/// & ray           . 1 1 . . 1 . .    the span
/// gaps            1 . . . . . 1 1    not met, so it stands
/// ```
///
/// If the mover has no disc on the ray, the span is all of it, and its last square is a gap.
#[inline(always)]
pub(super) fn span_up<M: Masks>(mover: M, gaps: M, ray: M) -> M {
    ((mover & ray).minus_one() & ray).unless_it_meets(gaps)
}

/// The same for a down-going `ray`, where the nearest disc is the highest.
#[inline(always)]
pub(super) fn span_down(mover: u64, gaps: u64, ray: u64) -> u64 {
    // With no disc there the shift wraps to none at all, which leaves no span.
    let out_of_reach = u64::MAX.wrapping_shr((mover & ray).leading_zeros());
    (ray & !out_of_reach).unless_it_meets(gaps)
}
