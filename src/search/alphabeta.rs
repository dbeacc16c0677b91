//! One inner node of the tree, in the midgame and the endgame alike.

use super::endgame::Threshold;
use super::node::{Best, Child, Node, SOLVER_EMPTIES};
use super::picker::MovePicker;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::{Kernel, accelerate};
use crate::score::{Confidence, Discs, Estimate};
use crate::table::{Effort, Entry};
use crate::tunable::tunables;

tunables! {
    /// From this depth on, looking up every child before searching any saves more than it costs.
    ETC_DEPTH: u32 = 5, 3..=12;

    /// Up to this many empty squares the solver is the faster if the evaluation lies outside the window
    /// by `SOLVER_ABOVE` or `SOLVER_BELOW`, plus `SOLVER_PER_EMPTY * (empties - SOLVER_EMPTIES)`.
    CLEAR_CASE_EMPTIES: u32 = 13, 10..=16;
    SOLVER_ABOVE: Estimate = 14, 0..=40;
    SOLVER_BELOW: Estimate = 2, 0..=40;
    SOLVER_PER_EMPTY: Estimate = 6, 0..=12;
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// Answers `node` with the routine that suits its distance from the leaves.
    #[inline(always)]
    pub(super) fn search(&mut self, node: Node) -> Result<Estimate, Aborted> {
        match node.effort.depth {
            0 => Ok(self.evaluator.evaluate(node.board)),
            1 => Ok(self.search_frontier(&node)),
            _ if self.suits_solver(&node) => {
                let threshold = Threshold::above(node.window.alpha.result_at_most());
                Ok(self.solver.test(node.board, threshold).into())
            }
            _ => self.search_inner(&node),
        }
    }

    /// Ordering by the evaluation pays only in large trees, and while the answer is uncertain.
    #[inline(always)]
    fn suits_solver(&mut self, node: &Node) -> bool {
        let Effort { depth, confidence } = node.effort;
        if depth > CLEAR_CASE_EMPTIES.get() || !node.is_solve() || !node.is_null_window() {
            return false;
        }
        depth <= SOLVER_EMPTIES
            || confidence == Confidence::CERTAIN && {
                let margin = Estimate(SOLVER_PER_EMPTY.get().0 * (depth - SOLVER_EMPTIES) as i32);
                let evaluation = self.evaluator.evaluate(node.board);
                evaluation > node.window.beta + SOLVER_ABOVE.get() + margin
                    || evaluation < node.window.alpha - SOLVER_BELOW.get() - margin
            }
    }

    #[inline(always)]
    fn search_inner(&mut self, node: &Node) -> Result<Estimate, Aborted> {
        accelerate!(self.kernel, || {
            self.check_abort()?;
            let moves = node.board.moves(self.kernel);
            if moves.is_empty() {
                return self.search_pass(node);
            }
            if let Some(score) = self.stability_cut(node) {
                return Ok(score.into());
            }
            let entry = self.shared.table.probe(node.board);
            if let Some(score) = entry.and_then(|entry| node.table_cutoff(entry)) {
                return Ok(score);
            }
            if let Some(score) = self.probcut(node)? {
                return Ok(score);
            }
            let table_move = entry.and_then(|entry| node.table_move(entry));
            let best = self.search_moves(node, moves, table_move)?;
            self.store(node, best);
            Ok(best.score)
        })
    }

    #[inline(always)]
    fn search_pass(&mut self, node: &Node) -> Result<Estimate, Aborted> {
        let passed = node.board.pass();
        if passed.moves(self.kernel).is_empty() {
            return Ok(node.board.final_score().into());
        }
        self.count_node();
        Ok(-self.search(node.child(passed))?)
    }

    /// Stable discs bound the final score and not an estimate, so only a solve may use them.
    #[inline(always)]
    fn stability_cut(&self, node: &Node) -> Option<Discs> {
        let threshold = Threshold::above(node.window.alpha.result_at_most());
        if node.is_solve() {
            self.solver.stability_cut(node.board, node.effort.depth, threshold)
        } else {
            None
        }
    }

    /// The table's move goes first: when it refutes the node, the other moves are never made.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node,
        mut moves: SquareSet,
        table_move: Option<Square>,
    ) -> Result<Best, Aborted> {
        let mut best = Best::NONE;
        if let Some(square) = table_move {
            self.count_node();
            let child = node.board.play(self.kernel, square);
            best.consider(square, self.search_child(node, child, best.score)?);
            moves = moves ^ square.set();
            if best.score >= node.window.beta || moves.is_empty() {
                return Ok(best);
            }
        }

        let mut picker = MovePicker::new();
        self.make_children(node, moves, &mut picker);
        // Meanwhile the children's entries arrive from memory.
        self.score_children(node, &mut picker);
        if let Some(refutation) = self.enhanced_transposition_cutoff(node, &picker.children) {
            return Ok(refutation);
        }

        while picker.left() > 0 {
            if best.square.is_some() && self.should_split(node, picker.left()) {
                return self.split(node, best, &mut picker);
            }
            let child = if self.compares_proofs(node, best, picker.left()) {
                self.pick_smallest_proof(node, &mut picker)?
            } else {
                self.pick_next(node, &mut picker)?
            };
            best.consider(child.square, self.search_child(node, child.board, best.score)?);
            if best.score >= node.window.beta {
                break;
            }
        }
        Ok(best)
    }

    /// A child that the table already shows to be good enough.
    #[inline(always)]
    fn enhanced_transposition_cutoff(&self, node: &Node, children: &[Child]) -> Option<Best> {
        if node.effort.depth < ETC_DEPTH.get() || !node.has_stored_children() {
            return None;
        }
        for child in children {
            if let Some(entry) = self.shared.table.probe(child.board)
                && let Some(reply) = node.child(child.board).table_cutoff(entry)
                && -reply >= node.window.beta
            {
                return Some(Best { score: -reply, square: Some(child.square) });
            }
        }
        None
    }

    /// Principal variation search. A child after the first most likely fails to beat the
    /// `best` score, and a null window shows that cheaply.
    #[inline(always)]
    pub(super) fn search_child(
        &mut self,
        node: &Node,
        child: Board,
        best: Estimate,
    ) -> Result<Estimate, Aborted> {
        let Window { alpha, beta } = node.window;
        let alpha = alpha.max(best);
        let is_first = best == Best::NONE.score;
        let mut window =
            Window { alpha, beta: if is_first { beta } else { alpha + node.resolution() } };
        loop {
            let score = -self.search(Node { window, ..*node }.child(child))?;
            if score <= alpha || score >= beta || window.beta == beta {
                return Ok(score);
            }
            window.beta = beta;
        }
    }

    #[inline(always)]
    fn store(&mut self, node: &Node, Best { score, square }: Best) {
        let (raised_alpha, below_beta) = (score > node.window.alpha, score < node.window.beta);
        let entry = Entry {
            effort: node.effort,
            lower: if raised_alpha { score } else { Window::FULL.alpha },
            upper: if below_beta { score } else { Window::FULL.beta },
            best: square.filter(|_| raised_alpha),
        };
        self.shared.table.store(node.board, entry);
        self.stores += 1;
    }
}
