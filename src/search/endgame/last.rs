//! The last five empty squares. From four on, trying each is cheaper than generating moves.

use super::final_move::final_move_score;
use super::solver::Solver;
use super::threshold::{NO_SCORE, Threshold};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::{Kernel, accelerate};
use crate::score::Discs;

/// The empty squares of a board, in the order in which they are tried.
trait Empties: Copy {
    /// The mover's best score as far as `threshold` asks, or [`NO_SCORE`] if there is no move.
    fn place<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs;

    #[inline(always)]
    fn test<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        let score = self.place(solver, board, threshold);
        if score > NO_SCORE { score } else { self.pass(solver, board, threshold) }
    }

    #[inline(never)]
    fn pass<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        accelerate!(solver.kernel, move || {
            let reply = self.place(solver, board.pass(), -threshold);
            solver.nodes += u64::from(reply > NO_SCORE);
            if reply > NO_SCORE { -reply } else { board.final_score() }
        })
    }
}

impl Empties for Square {
    #[inline(always)]
    fn place<K: Kernel>(self, _: &mut Solver<K>, board: Board, _: Threshold) -> Discs {
        final_move_score(board, self)
    }

    #[inline(always)]
    fn test<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        // The final move's score already covers a pass.
        self.place(solver, board, threshold)
    }
}

impl Empties for [Square; 2] {
    #[inline(always)]
    fn place<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        let [a, b] = self;
        solver.try_in_turn(board, threshold, self, [b, a])
    }
}

impl Empties for [Square; 3] {
    #[inline(always)]
    fn place<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        let [a, b, c] = self;
        solver.try_in_turn(board, threshold, self, [[b, c], [a, c], [a, b]])
    }
}

impl Empties for [Square; 4] {
    #[inline(always)]
    fn place<K: Kernel>(self, solver: &mut Solver<K>, board: Board, threshold: Threshold) -> Discs {
        // Isolated squares come first, so if two touch, they are the last two. One of them is
        // isolated once the other is played.
        let [a, b, c, d] = self;
        solver.try_in_turn(board, threshold, self, [[b, c, d], [a, c, d], [d, a, b], [c, a, b]])
    }
}

impl<K: Kernel> Solver<'_, K> {
    /// A square with no empty neighbour goes first: the opponent has no reply nearby, so the discs
    /// that it flips tend to stay.
    #[inline(always)]
    pub(super) fn test_five(
        &mut self,
        board: Board,
        mut moves: SquareSet,
        threshold: Threshold,
    ) -> Discs {
        accelerate!(self.kernel, move || {
            if moves.is_empty() {
                return self.test_pass(board, threshold);
            }
            if let Some(score) = self.stability_cut(board, 5, threshold) {
                return score;
            }
            let (isolated, mut best) = (board.empties().isolated(), NO_SCORE);
            while !moves.is_empty() && !threshold.is_beaten_by(best) {
                let square = prefer(prefer(moves, isolated), SquareSet::CORNERS).first();
                moves = moves ^ square.set();
                self.nodes += 1;
                best = best.max(-self.test_four(board.play(self.kernel, square), -threshold));
            }
            best
        })
    }

    #[inline(always)]
    fn test_four(&mut self, board: Board, threshold: Threshold) -> Discs {
        if let Some(score) = self.cache.probe(board, 4, threshold) {
            return score;
        }
        let score = self.search_four(board, threshold);
        self.cache.store(board, 4, threshold, score);
        score
    }

    #[inline(always)]
    fn search_four(&mut self, board: Board, threshold: Threshold) -> Discs {
        if let Some(score) = self.stability_cut(board, 4, threshold) {
            return score;
        }
        let (mut left, isolated) = (board.empties(), board.empties().isolated());
        let mut squares = [Square::from_index(0); 4];
        for square in &mut squares {
            *square = prefer(left, isolated).first();
            left = left ^ square.set();
        }
        squares.test(self, board, threshold)
    }

    /// For a search that starts with four or fewer empty squares.
    #[cold]
    pub(super) fn test_few(&mut self, board: Board, threshold: Threshold) -> Discs {
        let mut empties = board.empties().into_iter();
        match [(); 4].map(|()| empties.next()) {
            [Some(a), Some(b), Some(c), Some(d)] => [a, b, c, d].test(self, board, threshold),
            [Some(a), Some(b), Some(c), _] => [a, b, c].test(self, board, threshold),
            [Some(a), Some(b), ..] => [a, b].test(self, board, threshold),
            [Some(a), ..] => a.test(self, board, threshold),
            _ => board.final_score(),
        }
    }

    /// Plays each of `squares`, which leaves the matching `rests`. All flips are found first: they
    /// overlap in the CPU, and are ready when a branch turns out to be mispredicted.
    #[inline(always)]
    fn try_in_turn<const N: usize>(
        &mut self,
        board: Board,
        threshold: Threshold,
        squares: [Square; N],
        rests: [impl Empties; N],
    ) -> Discs {
        let mut flips = [SquareSet::EMPTY; N];
        for index in 0..N {
            flips[index] = board.flips(self.kernel, squares[index]);
        }
        let mut best = NO_SCORE;
        for index in 0..N {
            if !flips[index].is_empty() {
                self.nodes += 1;
                let child = board.after(squares[index], flips[index]);
                best = best.max(-rests[index].test(self, child, -threshold));
                if threshold.is_beaten_by(best) {
                    break;
                }
            }
        }
        best
    }
}

/// Those of `squares` that are `favoured`, or all if none is.
#[inline(always)]
fn prefer(squares: SquareSet, favoured: SquareSet) -> SquareSet {
    std::hint::select_unpredictable((squares & favoured).is_empty(), squares, squares & favoured)
}
