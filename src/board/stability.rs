//! Discs that no sequence of moves can ever flip.
//!
//! The set is a safe underestimate. An edge can only be flipped along itself, so a table knows it
//! exactly. Inside, a disc is at risk only on an axis that still has an empty square, and only if it
//! has no stable friend next to it there, since a run is flipped as a whole.
//!
//! ```text
//!     a b c d
//!   1 O O O X     b2 has a stable friend on each axis: a2, b1, a1 and c1.
//!   2 O O O -     c2 has none on the diagonal from d1 to a4,
//!   3 O X - -     so it is at risk until a4 is taken.
//!   4 - - - -
//! ```
//!
//! Bounding the score by such discs is an idea of Gunnar Andersson's Zebra and Richard Delorme's
//! Edax.

use std::sync::LazyLock;

use super::{Board, SquareSet};
use crate::kernel::geometry::{ByAxis, INSIDE, RAYS, STEPS};
use crate::kernel::{Kernel, Portable};

/// For an edge, by its empty squares and then one player's discs, those of them that are stable.
/// Late in the game an edge has few empty squares, so only a few rows of the table are in use.
pub(crate) struct Stability(Box<[[u8; 256]; 256]>);

impl Stability {
    pub(crate) fn get() -> &'static Self {
        static TABLE: LazyLock<Stability> = LazyLock::new(Stability::solve_edges);
        &TABLE
    }

    /// The stable discs of the side that is not to move.
    pub(crate) fn of_opponent(&self, board: Board) -> SquareSet {
        let mut search = self.search(board);
        while search.next_round() > 0 {}
        SquareSet(!search.unproven)
    }

    /// A count of those discs that is at least `needed`, if one is soon found.
    #[inline(always)]
    pub(crate) fn at_least(&self, board: Board, needed: u32) -> Option<u32> {
        let mut search = self.search(board);
        loop {
            // Each test of the count may be mispredicted, which costs more than a round.
            search.next_round();
            let (gain, stable) = (search.next_round(), search.unproven.count_zeros());
            if stable >= needed {
                return Some(stable);
            }
            // Each round finds fewer than the one before, as a rule.
            if stable + 2 * gain < needed {
                return None;
            }
        }
    }

    /// Those of them that lie on an edge.
    #[inline(always)]
    pub(crate) fn on_edges_of_opponent(&self, board: Board) -> SquareSet {
        let (empties, discs) = (board.empties().0, board.opponent.0);
        let stable = |empties: u8, discs: u8| self.0[usize::from(empties)][usize::from(discs)];
        let row = |shift: u32| u64::from(stable((empties >> shift) as u8, (discs >> shift) as u8));
        let column =
            |shift: u32| stand_up(stable(lay_down(empties >> shift), lay_down(discs >> shift)));
        SquareSet(row(0) | row(56) << 56 | column(0) | column(7) << 7)
    }

    #[inline(always)]
    fn search(&self, board: Board) -> InnerSearch {
        let (inner, open) = (board.opponent.0 & INSIDE[2], open_lines(board.empties()));
        let never_safe = !(inner | self.on_edges_of_opponent(board).0);
        let in_sight = open[0] | open[1] | open[2] | open[3];
        InnerSearch { open, inner, never_safe, unproven: never_safe | inner & in_sight }
    }

    /// Plays out every edge as row 1 of a board. Either player may take any empty square, since the
    /// move can be legal along another axis. A move leaves a smaller set of empty squares, whose row
    /// of the table is finished by then.
    fn solve_edges() -> Self {
        let mut table: Box<[[u8; 256]; 256]> = bytemuck::zeroed_box();
        for empties in 0..256 {
            for own in (0..256).filter(|own| own & empties == 0) {
                let (other, mut stable) = (255 ^ empties ^ own, own);
                for square in SquareSet(empties) {
                    let after = &table[(empties ^ square.set().0) as usize];
                    let won = square.set().0 | Portable.flips(own, other, square.index());
                    let lost = Portable.flips(other, own, square.index());
                    stable &= u64::from(after[(own | won) as usize] & after[(own ^ lost) as usize]);
                }
                table[empties as usize][own as usize] = stable as u8;
            }
        }
        Self(table)
    }
}

/// The inner discs in sight of an empty square start out unproven, and are cleared from the outside in.
struct InnerSearch {
    open: ByAxis,
    inner: u64,
    never_safe: u64,
    unproven: u64,
}

impl InnerSearch {
    /// Returns how many discs it has cleared.
    #[inline(always)]
    fn next_round(&mut self) -> u32 {
        let Self { open, inner, never_safe, unproven } = *self;
        // Four terms of one shape would be made a vector, and each round would wait for that.
        let mut at_risk = open[0] & (unproven & unproven >> 2) << 1;
        for axis in 1..4 {
            at_risk |= open[axis] & unproven << STEPS[axis] & unproven >> STEPS[axis];
        }
        self.unproven = never_safe | inner & at_risk;
        (unproven ^ self.unproven).count_ones()
    }
}

/// For each axis, the discs in sight of an empty square. Stable discs are asked for when few squares
/// are empty, and then looking from each is cheaper than sweeping the board.
#[inline(always)]
fn open_lines(empties: SquareSet) -> ByAxis {
    #[repr(align(32))]
    struct InSight([ByAxis; 64]);
    static IN_SIGHT: InSight = {
        let (mut lines, mut index) = ([[0; 4]; 64], 0);
        while index < 64 * 4 {
            let (square, axis) = (index / 4, index % 4);
            lines[square][axis] = RAYS[square].up[axis] | RAYS[square].down[axis];
            index += 1;
        }
        InSight(lines)
    };
    let mut open = [0; 4];
    for square in empties {
        for (open, line) in open.iter_mut().zip(&IN_SIGHT.0[square.index()]) {
            *open |= line;
        }
    }
    open
}

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
/// Multiplying by this diagonal adds up eight copies, each nine bits above the last. They trade a
/// column for a byte, and back, with a8 in the lowest bit.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

#[inline(always)]
fn lay_down(discs: u64) -> u8 {
    ((discs & COLUMN_A).wrapping_mul(DIAGONAL) >> 56) as u8
}

#[inline(always)]
fn stand_up(byte: u8) -> u64 {
    u64::from(byte).wrapping_mul(DIAGONAL) >> 7 & COLUMN_A
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;
    use crate::board::{Position, Symmetry};

    /// Every disc that some line of play flips, within `depth` moves.
    fn ever_flipped(board: Board, depth: u32) -> SquareSet {
        let board = if board.moves(Portable).is_empty() { board.pass() } else { board };
        let mut flipped = SquareSet::EMPTY;
        for square in board.moves(Portable).into_iter().filter(|_| depth > 0) {
            let flips = board.flips(Portable, square);
            flipped |= flips | ever_flipped(board.after(square, flips), depth - 1);
        }
        flipped
    }

    #[test]
    fn no_stable_disc_is_ever_flipped() {
        let mut inner_discs = 0;
        for (empties, depth) in [(3, 3), (6, 6), (8, 8), (14, 4), (24, 3), (36, 3)] {
            for board in random_positions(2, empties).take(200).map(Position::board) {
                let stable = [board, board.pass()].map(|side| Stability::get().of_opponent(side));
                let stable = stable[0] | stable[1];
                assert_eq!(stable & ever_flipped(board, depth), SquareSet::EMPTY, "{board:?}");
                inner_discs += (stable.0 & INSIDE[2]).count_ones();
            }
        }
        assert!(inner_discs > 3000, "only {inner_discs} inner discs were called stable");
    }

    #[test]
    fn a_quick_count_is_never_too_high_and_seldom_gives_up() {
        let (stability, mut missed) = (Stability::get(), 0);
        for board in random_positions(4, 5).take(1000).map(Position::board) {
            let stable = stability.of_opponent(board).len();
            assert_eq!(stability.at_least(board, stable + 1), None, "{board:?}");
            missed += u32::from(stability.at_least(board, stable).is_none());
        }
        assert!(missed < 50, "{missed}");
    }

    #[test]
    fn stability_grows_inward_from_a_corner() {
        let position: Position =
            format!("OOO-----OO------O-------{} X", "-".repeat(40)).parse().unwrap();
        let board = position.board();
        assert_eq!(Stability::get().of_opponent(board), board.opponent);
    }

    /// The stable discs of an edge such as `"XO-OXX--"`, as text again.
    fn stable_on(edge: &str) -> String {
        let bits =
            |kind| edge.bytes().rev().fold(0, |bits, byte| bits << 1 | usize::from(byte == kind));
        let by_discs = Stability::get().0[bits(b'-')];
        let stable = by_discs[bits(b'X')] | by_discs[bits(b'O')];
        edge.chars()
            .enumerate()
            .map(|(at, disc)| if stable >> at & 1 == 1 { disc } else { '.' })
            .collect()
    }

    #[test]
    fn an_edge_is_known_beyond_the_runs_from_its_corners() {
        assert_eq!(stable_on("XXOX----"), "XX......");
        assert_eq!(stable_on("-OOOOOO-"), "........");
        assert_eq!(stable_on("XOXOXOXO"), "XOXOXOXO");
        // A move on h1 flips g1, and then the edge is full.
        assert_eq!(stable_on("XOXOXOX-"), "XOXOXO..");
    }

    #[test]
    fn the_set_has_the_symmetries_of_the_board() {
        for board in
            (1..30).flat_map(|empties| random_positions(3, empties).take(20)).map(Position::board)
        {
            let stable = Board { opponent: Stability::get().of_opponent(board), ..board };
            for symmetry in Symmetry::all() {
                let found = Stability::get().of_opponent(symmetry.board(board));
                assert_eq!(found, symmetry.board(stable).opponent, "{board:?}");
            }
        }
    }
}
