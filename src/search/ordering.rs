//! The order in which an inner node tries its moves: by their [cost](super::move_cost), for which
//! their scores are found only as far as they are needed.

use super::endgame::weighted_mobility;
use super::move_cost::{midgame_size, risk, solve_size, toward_wipe_out};
use super::node::{Child, Node, ScoringStage};
use super::picker::MovePicker;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::{Board, SquareSet};
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate};
use crate::tunable::tunables;

tunables! {
    /// Shallower nodes cannot repay an evaluation of every child, unless ProbCut needs it anyway. They go
    /// by replies and history.
    EVALUATED_ORDER_DEPTH: u32 = 3, 2..=6;
    SHALLOW_REPLY_COST: i32 = 200, 0..=600;
    /// Shallower midgame nodes do not count the replies: ProbCut leaves little of any proof there.
    REPLY_ORDER_DEPTH: u32 = 5, 2..=16;

    /// For the sake of ordering, each child is searched to a depth of `1 + (depth - FROM) / STEP`.
    MIDGAME_LOOKAHEAD_FROM: u32 = 17, 6..=24;
    MIDGAME_LOOKAHEAD_STEP: u32 = 4, 2..=10;
    SOLVE_LOOKAHEAD_FROM: u32 = 20, 14..=26;
    SOLVE_LOOKAHEAD_STEP: u32 = 3, 2..=8;
    /// A wrong order costs more on the principal variation, whose nodes count as this much deeper.
    PV_LOOKAHEAD_BONUS: u32 = 4, 0..=10;
    /// A mover who must take nearly every disc leaves few replies, so the proof is smaller than a search
    /// to order it. From this score up to a wipe-out, nodes count as up to so much shallower.
    FAR_AHEAD: Estimate = 50, 30..=62;
    WIPE_OUT_LOOKAHEAD_CUT: i32 = 8, 0..=16;

    /// Until a move has an evaluation, it is assumed to score this much more than its history says,
    MIDGAME_OPTIMISM: Estimate = 8.5, -6..=16;
    /// or in a solve than its node's evaluation,
    SOLVE_OPTIMISM: Estimate = -1, -10..=10;
    /// and then this much more than that, until it is searched.
    LOOKAHEAD_OPTIMISM: Estimate = 2, -2..=8;

    /// The evaluation and a short search err in different ways, so the score for ordering is
    /// `searched + (evaluation - searched) * EVALUATION_EIGHTHS / 8`.
    EVALUATION_EIGHTHS: i32 = 2, 0..=8;

    /// Such a search need not tell apart moves that are this far above or below the window.
    CLEARLY_GOOD: Estimate = 20, 2..=40;
    CLEARLY_BAD: Estimate = 10, 2..=30;
}

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    pub(super) fn make_children(&mut self, node: &Node, moves: SquareSet, picker: &mut MovePicker) {
        for square in moves {
            self.count_node();
            let board = node.board.play(self.kernel, square);
            if node.has_stored_children() {
                self.shared.table.prefetch(board);
            }
            if self.evaluates_children(node) {
                self.evaluator.prefetch(board);
            }
            picker.push(Child::new(square, board));
        }
    }

    /// Gives each child its cost, by an optimistic guess at its score.
    #[inline(always)]
    pub(super) fn score_children(&mut self, node: &Node, picker: &mut MovePicker) {
        if picker.left() < 2 {
            return;
        }
        let evaluation = self.evaluates_children(node).then(|| self.evaluator.evaluate(node.board));
        let kernel = self.kernel;
        for place in 0..picker.left() {
            let child = &mut picker.children[place];
            let gain = self.history.gain(node.board, child.square, child.board);
            let Some(evaluation) = evaluation else {
                let replies = weighted_mobility(child.board.moves(kernel));
                picker.set_cost(place, SHALLOW_REPLY_COST.get() * replies - gain.0);
                continue;
            };
            let (base_cost, hope) = if node.is_solve() {
                (solve_size(kernel, node, child.board), SOLVE_OPTIMISM.get())
            } else if node.effort.depth >= REPLY_ORDER_DEPTH.get()
                || node.effort.confidence == Confidence::CERTAIN
            {
                (midgame_size(kernel, child.board), gain + MIDGAME_OPTIMISM.get())
            } else {
                (0, gain + MIDGAME_OPTIMISM.get())
            };
            (child.stage, child.base_cost) = (ScoringStage::Unscored, base_cost);
            picker.set_cost(place, base_cost + risk(node, -(evaluation + hope)));
        }
    }

    /// Takes the child that is to be tried next. Scoring is lazy: only the cheapest child is
    /// refined, so that a node that is soon refuted never evaluates the rest.
    #[inline(always)]
    pub(super) fn pick_next(
        &mut self,
        node: &Node,
        picker: &mut MovePicker,
    ) -> Result<Child, Aborted> {
        loop {
            let place = picker.cheapest();
            if picker.left() == 1 || picker.children[place].stage == ScoringStage::Final {
                return Ok(picker.take(place));
            }
            let cost = self.refine_cost(node, &mut picker.children[place])?;
            picker.set_cost(place, cost);
        }
    }

    /// The place of the cheapest child once its cost is final; none if all cost more than `dearest`.
    #[inline(always)]
    pub(super) fn score_cheapest(
        &mut self,
        node: &Node,
        picker: &mut MovePicker,
        dearest: i32,
    ) -> Result<Option<usize>, Aborted> {
        while picker.left() > 0
            && let place = picker.cheapest()
            && picker.cost(place) <= dearest
        {
            if picker.children[place].stage == ScoringStage::Final {
                return Ok(Some(place));
            }
            let cost = self.refine_cost(node, &mut picker.children[place])?;
            picker.set_cost(place, cost);
        }
        Ok(None)
    }

    /// Takes `child` to its next stage, and returns its cost.
    #[inline(always)]
    fn refine_cost(&mut self, node: &Node, child: &mut Child) -> Result<i32, Aborted> {
        let evaluation = self.evaluator.evaluate(child.board);
        if child.stage == ScoringStage::Unscored && !node.is_solve() {
            let gain = -evaluation - self.evaluator.evaluate(node.board);
            self.history.update(node.board, child.square, child.board, gain);
        }
        let guess;
        (child.stage, guess) = match (child.stage, lookahead_depth(node)) {
            (_, 0) => (ScoringStage::Final, evaluation),
            (ScoringStage::Unscored, _) => {
                (ScoringStage::Evaluated, evaluation - LOOKAHEAD_OPTIMISM.get())
            }
            (_, depth) => {
                let searched = self.look_ahead(node, child.board, depth)?;
                let pull = (evaluation - searched).0 * EVALUATION_EIGHTHS.get() / 8;
                (ScoringStage::Final, searched + Estimate(pull))
            }
        };
        Ok(child.base_cost + risk(node, guess))
    }

    #[inline(always)]
    fn evaluates_children(&self, node: &Node) -> bool {
        node.effort.depth >= EVALUATED_ORDER_DEPTH.get()
            || node.effort.confidence < Confidence::CERTAIN
    }

    #[inline(always)]
    fn look_ahead(&mut self, node: &Node, child: Board, depth: u32) -> Result<Estimate, Aborted> {
        let Window { alpha, beta } = node.window.flipped();
        let window = Window {
            alpha: (alpha - CLEARLY_GOOD.get()).max(Window::SCORES.alpha),
            beta: (beta + CLEARLY_BAD.get()).min(Window::SCORES.beta),
        };
        self.search_shallow(child, depth, window)
    }
}

#[inline(always)]
fn lookahead_depth(node: &Node) -> u32 {
    let (depth, from, step) = if node.is_solve() {
        let bonus = if node.is_null_window() { 0 } else { PV_LOOKAHEAD_BONUS.get() };
        let cut =
            toward_wipe_out(node.window.beta, FAR_AHEAD.get(), WIPE_OUT_LOOKAHEAD_CUT.get()) as u32;
        let depth = (node.effort.depth + bonus).saturating_sub(cut);
        (depth, SOLVE_LOOKAHEAD_FROM.get(), SOLVE_LOOKAHEAD_STEP.get())
    } else {
        (node.effort.depth, MIDGAME_LOOKAHEAD_FROM.get(), MIDGAME_LOOKAHEAD_STEP.get())
    };
    depth.checked_sub(from).map_or(0, |beyond| 1 + beyond / step)
}
