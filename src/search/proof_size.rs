//! Choosing among a large node's good moves by the size of their proofs.
//!
//! In a solve, 99 first moves in 100 refute their node, so a better order can only find a smaller proof.
//! That of a move has a part for each reply, and each part needs one answer. So its size is a sum of
//! minima, as a disproof number is in proof-number search:
//!
//! ```text
//!   size(move) = sum over the replies of (the least size of an answer)
//! ```
//!
//! The answers go by their [cost](super::move_cost), and a reply that the table has settled is free.

use arrayvec::ArrayVec;

use super::move_cost::{cost_of_size, risk, size_of_cost, solve_size};
use super::node::{Best, Child, MOST_CHILDREN, Node};
use super::picker::MovePicker;
use super::worker::{Aborted, Worker};
use crate::board::Board;
use crate::kernel::{Kernel, accelerate};
use crate::score::Estimate;
use crate::table::Effort;
use crate::tunable::tunables;

tunables! {
    /// Smaller proofs cannot repay the dozens of evaluations that this takes.
    PROOF_SIZE_EMPTIES: u32 = 17, 14..=24;
    /// A node whose cheapest move scores this far below beta will most likely need all of them.
    HOPELESS: Estimate = 4, 0..=16;
    /// Moves are compared if they cost at most this much more than the cheapest.
    RIVAL_COST: i32 = 1800, 0..=4000;
    /// What a doubling of a whole proof costs.
    PROOF_DOUBLING_COST: i32 = 1800, 500..=4000;
    /// The weight of the sum, in percent. The rest goes to the move's own cost.
    PROOF_SIZE_WEIGHT: i32 = 85, 0..=100;
    /// Until an answer has an evaluation, it is assumed to score this much more than the reply's.
    ANSWER_OPTIMISM: Estimate = -2, -8..=8;
    /// One reply that seems to have no answer must not drown all others, since the evaluation errs.
    DEAREST_ANSWER: i32 = 9000, 4000..=20000;
}
const MOST_RIVALS: usize = 3;
/// Of a proof whose replies are all settled.
const LEAST_SIZE: f32 = 1e-9;

type Boards = ArrayVec<Board, MOST_CHILDREN>;

impl<K: Kernel> Worker<'_, '_, K> {
    /// On the principal variation, the moves after the first are only shown to be no better.
    #[inline(always)]
    pub(super) fn compares_proofs(&self, node: &Node, best: Best, children_left: usize) -> bool {
        node.effort.depth >= PROOF_SIZE_EMPTIES.get()
            && node.is_solve()
            && children_left > 1
            && (best.square.is_none() || node.is_null_window())
    }

    /// Like [`pick_next`](Self::pick_next), with a closer look at the few cheapest children.
    pub(super) fn pick_smallest_proof(
        &mut self,
        node: &Node,
        picker: &mut MovePicker,
    ) -> Result<Child, Aborted> {
        accelerate!(self.kernel, || {
            let mut rivals = ArrayVec::<_, MOST_RIVALS>::new();
            let mut dearest = i32::MAX;
            while !rivals.is_full()
                && let Some(place) = self.score_cheapest(node, picker, dearest)?
            {
                let (cost, child) = (picker.cost(place), picker.take(place));
                if rivals.is_empty() {
                    if cost > child.base_cost + risk(node, HOPELESS.get() - node.window.beta) {
                        return Ok(child);
                    }
                    dearest = cost + RIVAL_COST.get();
                }
                rivals.push((place, cost));
            }
            let (mut smallest, weight) = ((i32::MAX, rivals[0].0), PROOF_SIZE_WEIGHT.get());
            for &(place, cost) in &rivals {
                picker.put_back(place, cost);
                if rivals.len() > 1 {
                    let proof = self.proof_cost(node, picker.children[place].board);
                    smallest = smallest.min((weight * proof + (100 - weight) * cost, place));
                }
            }
            Ok(picker.take(smallest.1))
        })
    }

    #[inline(always)]
    fn proof_cost(&mut self, node: &Node, child: Board) -> i32 {
        let mut size = LEAST_SIZE;
        for &reply in &self.successors(child) {
            let answers = self.successors(reply);
            if !self.is_settled(node, reply, &answers) {
                let cost = self.cheapest_answer(node, reply, &answers);
                size += size_of_cost(cost, PROOF_DOUBLING_COST.get());
            }
        }
        cost_of_size(size, PROOF_DOUBLING_COST.get())
    }

    /// The boards after each move, or after the pass.
    #[inline(always)]
    fn successors(&mut self, board: Board) -> Boards {
        let mut boards = Boards::new();
        for square in board.moves(self.kernel) {
            boards.push(board.play(self.kernel, square));
        }
        if boards.is_empty() {
            boards.push(board.pass());
        }
        for &board in &boards {
            self.count_node();
            self.shared.table.prefetch(board);
        }
        boards
    }

    /// Whether the table shows that the mover of `node` reaches beta after `reply`.
    #[inline(always)]
    fn is_settled(&self, node: &Node, reply: Board, answers: &[Board]) -> bool {
        let known = |board: Board| {
            let effort = Effort { depth: board.empties().len(), ..node.effort };
            self.shared.table.probe(board).filter(|entry| entry.effort.answers(effort))
        };
        let beta = node.window.beta;
        known(reply).is_some_and(|entry| entry.lower >= beta)
            || answers.iter().any(|&answer| known(answer).is_some_and(|entry| -entry.upper >= beta))
    }

    /// Evaluates only the answers that could still be the cheapest.
    #[inline(always)]
    fn cheapest_answer(&mut self, node: &Node, reply: Board, answers: &[Board]) -> i32 {
        let mut by_size = ArrayVec::<_, MOST_CHILDREN>::new();
        for &answer in answers {
            by_size.push((solve_size(self.kernel, node, answer), answer));
        }
        by_size.sort_unstable();
        let least_risk = risk(node, -(self.evaluator.evaluate(reply) + ANSWER_OPTIMISM.get()));
        let mut cheapest = i32::MAX;
        for &(size, answer) in &by_size {
            if size + least_risk >= cheapest {
                break;
            }
            cheapest = cheapest.min(size + risk(node, self.evaluator.evaluate(answer)));
        }
        cheapest.min(DEAREST_ANSWER.get())
    }
}
