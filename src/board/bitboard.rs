use super::{Square, SquareSet};
use crate::kernel::Kernel;
use crate::score::Discs;

/// The discs as the side to move sees them. Searches need no colours, and a pass is a swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board {
    pub mover: SquareSet,
    pub opponent: SquareSet,
}

impl Board {
    /// The mover has e4 and d5, the opponent d4 and e5.
    pub(crate) const START: Self =
        Self { mover: SquareSet(1 << 28 | 1 << 35), opponent: SquareSet(1 << 27 | 1 << 36) };

    #[inline(always)]
    pub(crate) fn empties(self) -> SquareSet {
        !(self.mover | self.opponent)
    }

    #[inline(always)]
    pub(crate) fn moves(self, kernel: impl Kernel) -> SquareSet {
        SquareSet(kernel.moves(self.mover.0, self.opponent.0))
    }

    /// The discs that a move on the empty `square` flips; none if it is illegal.
    #[inline(always)]
    pub(crate) fn flips(self, kernel: impl Kernel, square: Square) -> SquareSet {
        SquareSet(kernel.flips(self.mover.0, self.opponent.0, square.index()))
    }

    /// The board after a move whose `flips` are known.
    #[inline(always)]
    pub(crate) fn after(self, square: Square, flips: SquareSet) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.set() }
    }

    /// The board after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play(self, kernel: impl Kernel, square: Square) -> Self {
        self.after(square, self.flips(kernel, square))
    }

    /// The board after a move, if that is legal.
    pub(crate) fn try_play(self, kernel: impl Kernel, square: Square) -> Option<Self> {
        let flips = self.empties().contains(square).then(|| self.flips(kernel, square))?;
        (!flips.is_empty()).then(|| self.after(square, flips))
    }

    /// Like [`play`](Self::play), with the moves of the new board.
    #[inline(always)]
    pub(crate) fn play_and_look(self, kernel: impl Kernel, square: Square) -> (Self, SquareSet) {
        let [flips, replies] =
            kernel.flips_and_replies(self.mover.0, self.opponent.0, square.index());
        (self.after(square, SquareSet(flips)), SquareSet(replies))
    }

    #[inline(always)]
    pub(crate) fn pass(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The mover's score if the game ends here. The empty squares go to the winner.
    #[inline(always)]
    pub(crate) fn final_score(self) -> Discs {
        let lead = self.mover.len() as i32 - self.opponent.len() as i32;
        Discs(lead + lead.signum() * self.empties().len() as i32)
    }

    /// A well-mixed hash, the same on every CPU so that node counts are too.
    #[inline(always)]
    pub(crate) fn hash(self) -> u64 {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
        let wide = u128::from(self.mover.0 ^ ODD[0]) * u128::from(self.opponent.0 ^ ODD[1]);
        (wide as u64 ^ (wide >> 64) as u64).wrapping_mul(ODD[0])
    }
}
