//! The order in which an inner node tries its moves.
//!
//! The best first move is not the strongest but the one that refutes the node most cheaply, so
//! a move's cost is `log(size of the proof) - log(chance of a cutoff)`, roughly. The numbers here were
//! tuned for the fewest nodes on self-play positions.

use super::endgame::{FAR_BEHIND, weighted_mobility};
use super::node::{Child, Children, MOST_CHILDREN, Node, ScoringStage};
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::stability::Stability;
use crate::board::{Board, SquareSet};
use crate::eval::margins::Pruning;
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};

/// Shallower nodes cannot repay an evaluation of every child, unless ProbCut needs it anyway. They go
/// by replies and history.
const EVALUATED_ORDER_DEPTH: u32 = 3;
const SHALLOW_REPLY_COST: i32 = 200;

/// What a doubling of the replies, and so of the proof, costs in hundredths of a disc.
const MIDGAME_DOUBLING_COST: i32 = 350;
const SOLVE_DOUBLING_COST: i32 = 1550;
/// A move that beats beta by less than a safe lead may well fail. With
/// `shortfall = max(0, beta + safe lead - score)`, its risk is `shortfall - score` in the midgame,
/// and `shortfall^2 / SHORTFALL_SCALE - score` in a solve.
const MIDGAME_SAFE_LEAD: Estimate = Estimate::discs(2);
const SOLVE_SAFE_LEAD: Estimate = Estimate::discs(15);
const SHORTFALL_SCALE: Estimate = Estimate::discs(9);

/// In a solve, each empty square beside the mover's discs may become a reply later on.
const POTENTIAL_MOBILITY_COST: i32 = 95;
/// Stable discs cut a proof short. For a mover who has only to escape a wipe-out, one of them ends it,
/// and is worth this much more; that part shrinks to nothing for a mover who is not far behind.
const STABLE_DISC_GAIN: i32 = 50;
const ESCAPE_GAIN: i32 = 720;

/// For the sake of ordering, each child is searched to a depth of `1 + (depth - FROM) / STEP`.
const MIDGAME_LOOKAHEAD_FROM: u32 = 10;
const MIDGAME_LOOKAHEAD_STEP: u32 = 4;
const SOLVE_LOOKAHEAD_FROM: u32 = 16;
const SOLVE_LOOKAHEAD_STEP: u32 = 3;
/// A wrong order costs more on the principal variation, whose nodes count as this much deeper.
const PV_LOOKAHEAD_BONUS: u32 = 4;
/// A mover who must take nearly every disc leaves few replies, so the proof is smaller than a search
/// to order it. From this score up to a wipe-out, nodes count as up to so much shallower.
const FAR_AHEAD: Estimate = Estimate::discs(50);
const WIPE_OUT_LOOKAHEAD_CUT: i32 = 8;

/// A move is assumed to score this much more than its node's evaluation, until it has one of its own,
const MIDGAME_OPTIMISM: Estimate = Estimate::discs(8);
const SOLVE_OPTIMISM: Estimate = Estimate::discs(-1);
/// and then this much more than that, until it is searched.
const LOOKAHEAD_OPTIMISM: Estimate = Estimate::discs(2);

/// The evaluation and a short search err in different ways, so the score for ordering is
/// `searched + (evaluation - searched) * EVALUATION_EIGHTHS / 8`.
const EVALUATION_EIGHTHS: i32 = 2;

/// Such a search need not tell apart moves that are this far above or below the window.
const CLEARLY_GOOD: Estimate = Estimate::discs(20);
const CLEARLY_BAD: Estimate = Estimate::discs(10);

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn make_children(&mut self, node: &Node, moves: SquareSet, children: &mut Children) {
        for square in moves {
            self.count_node();
            let board = node.board.play(self.kernel, square);
            if node.has_stored_children() {
                self.shared.table.prefetch(board);
            }
            if self.evaluates_children(node) {
                self.evaluator.prefetch(board);
            }
            children.push(Child::new(square, board));
        }
    }

    /// Gives each child its cost, by an optimistic guess at its score.
    #[inline(always)]
    pub(super) fn score_children(&mut self, node: &Node, children: &mut [Child]) {
        if children.len() < 2 {
            return;
        }
        let optimism = if node.is_solve() { SOLVE_OPTIMISM } else { MIDGAME_OPTIMISM };
        let best_case = self
            .evaluates_children(node)
            .then(|| risk(node, -(self.evaluator.evaluate(node.board) + optimism)));
        let escape = toward_wipe_out(-node.window.beta, (-FAR_BEHIND).into(), ESCAPE_GAIN);
        for child in children {
            let replies = weighted_mobility(child.board.moves(self.kernel));
            child.base_cost = if node.is_solve() { shape_cost(child.board, escape) } else { 0 };
            if let Some(risk) = best_case {
                child.base_cost += reply_cost(node, replies);
                (child.stage, child.cost) = (ScoringStage::Unscored, child.base_cost + risk);
            } else {
                let history = self.history.score(node.board, child.square);
                child.cost = child.base_cost + SHALLOW_REPLY_COST * replies - history;
            }
        }
    }

    /// Brings the child that is to be tried next to the front. Scoring is lazy: only the cheapest
    /// child is refined, so that a node that is soon refuted never evaluates the rest.
    #[inline(always)]
    pub(super) fn pick_next(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        while children.len() > 1 {
            // With the place in the cost's low bits, finding the least takes no branch.
            let mut cheapest = i32::MAX;
            for (place, child) in children.iter().enumerate() {
                cheapest = cheapest.min(child.cost * MOST_CHILDREN as i32 + place as i32);
            }
            children.swap(0, cheapest as usize % MOST_CHILDREN);
            if children[0].stage == ScoringStage::Final {
                break;
            }
            self.refine_cost(node, &mut children[0])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn refine_cost(&mut self, node: &Node, child: &mut Child) -> Result<(), Aborted> {
        let guess;
        (child.stage, guess) = match (child.stage, lookahead_depth(node)) {
            (_, 0) => (ScoringStage::Final, self.evaluator.evaluate(child.board)),
            (ScoringStage::Unscored, _) => {
                (ScoringStage::Evaluated, self.evaluator.evaluate(child.board) - LOOKAHEAD_OPTIMISM)
            }
            (_, depth) => {
                let evaluation = self.evaluator.evaluate(child.board);
                let searched = self.look_ahead(node, child.board, depth)?;
                (
                    ScoringStage::Final,
                    searched + Estimate((evaluation - searched).0 * EVALUATION_EIGHTHS / 8),
                )
            }
        };
        child.cost = child.base_cost + risk(node, guess);
        Ok(())
    }

    #[inline(always)]
    fn evaluates_children(&self, node: &Node) -> bool {
        node.effort.depth >= EVALUATED_ORDER_DEPTH
            || node.effort.confidence < Confidence::CERTAIN
                && self.predictor.pruning == Pruning::Aggressive
    }

    #[inline(always)]
    fn look_ahead(&mut self, node: &Node, child: Board, depth: u32) -> Result<Estimate, Aborted> {
        let Window { alpha, beta } = node.window.flipped();
        let window = Window {
            alpha: (alpha - CLEARLY_GOOD).max(Window::SCORES.alpha),
            beta: (beta + CLEARLY_BAD).min(Window::SCORES.beta),
        };
        self.search_shallow(child, depth, window)
    }
}

#[inline(always)]
fn lookahead_depth(node: &Node) -> u32 {
    let (depth, from, step) = if node.is_solve() {
        let bonus = if node.is_null_window() { 0 } else { PV_LOOKAHEAD_BONUS };
        let cut = toward_wipe_out(node.window.beta, FAR_AHEAD, WIPE_OUT_LOOKAHEAD_CUT) as u32;
        let depth = (node.effort.depth + bonus).saturating_sub(cut);
        (depth, SOLVE_LOOKAHEAD_FROM, SOLVE_LOOKAHEAD_STEP)
    } else {
        (node.effort.depth, MIDGAME_LOOKAHEAD_FROM, MIDGAME_LOOKAHEAD_STEP)
    };
    depth.checked_sub(from).map_or(0, |beyond| 1 + beyond / step)
}

/// What the discs of a solve's `child` promise for the size of the proof, beyond its next replies.
#[inline(always)]
fn shape_cost(child: Board, escape: i32) -> i32 {
    let potential_moves = child.opponent.neighbours() & child.empties();
    let stable = Stability::get().of_opponent(child);
    POTENTIAL_MOBILITY_COST * potential_moves.len() as i32
        - (STABLE_DISC_GAIN + escape) * stable.len() as i32
}

/// `most * (lead - from) / (64 - from)`, and at least 0.
#[inline(always)]
fn toward_wipe_out(lead: Estimate, from: Estimate, most: i32) -> i32 {
    most * (lead - from).0.max(0) / (Estimate::MAX - from).0
}

/// Stands for minus the logarithm of the chance that a child with this `guess` refutes `node`.
#[inline(always)]
fn risk(node: &Node, guess: Estimate) -> i32 {
    let shortfall = |safe_lead| (node.window.beta + safe_lead + guess).0.max(0);
    if node.is_solve() {
        guess.0 + shortfall(SOLVE_SAFE_LEAD).pow(2) / SHORTFALL_SCALE.0
    } else {
        guess.0 + shortfall(MIDGAME_SAFE_LEAD)
    }
}

/// Stands for the logarithm of the proof's size.
#[inline(always)]
fn reply_cost(node: &Node, replies: i32) -> i32 {
    let doubling_cost = if node.is_solve() { SOLVE_DOUBLING_COST } else { MIDGAME_DOUBLING_COST };
    (doubling_cost * log2_in_256ths(replies + 1)) >> 8
}

/// A float's bits are its logarithm, with straight lines between the powers of two.
#[inline(always)]
fn log2_in_256ths(count: i32) -> i32 {
    (((count as f32).to_bits() - 1_f32.to_bits()) >> (f32::MANTISSA_DIGITS - 1 - 8)) as i32
}
