//! One thread's memory of recent evaluations.
//!
//! A search meets most leaves several times, and an evaluation waits on dozens of scattered rows
//! where this takes one read. It keeps 48 bits of the hash in place of the board, so one lookup in
//! 10^14 may give another board's estimate. It is never asked about a full board, whose score is
//! exact.

use super::{Evaluator, Features};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Kernel;
use crate::score::Estimate;

const SLOTS: usize = 1 << 16;

/// The low bits of a hash choose the slot, which holds the estimate in their place.
pub(crate) struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub(crate) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

/// An [`Evaluator`] with a cache that only ever sees its weights.
pub(crate) struct CachedEvaluator<'a, K> {
    pub kernel: K,
    pub evaluator: Evaluator<'a>,
    pub cache: &'a mut EvalCache,
}

impl<K: Kernel> CachedEvaluator<'_, K> {
    #[inline(always)]
    pub(crate) fn features(&self, board: Board) -> Features {
        self.evaluator.features(board)
    }

    #[inline(always)]
    pub(crate) fn evaluate(&mut self, board: Board) -> Estimate {
        let Self { kernel, evaluator, .. } = *self;
        self.recall(
            board,
            #[inline(always)]
            || evaluator.evaluate(kernel, board),
        )
    }

    #[inline(always)]
    pub(crate) fn evaluate_child(
        &mut self,
        parent: &Features,
        square: Square,
        flips: SquareSet,
    ) -> Estimate {
        let Self { kernel, evaluator, .. } = *self;
        let board = parent.board.after(square, flips);
        self.recall(
            board,
            #[inline(always)]
            || evaluator.evaluate_child(kernel, parent, square, flips),
        )
    }

    #[inline(always)]
    fn recall(&mut self, board: Board, evaluate: impl FnOnce() -> Estimate) -> Estimate {
        if board.empties().is_empty() {
            return board.final_score().into();
        }
        let hash = board.hash().rotate_left(SLOTS.ilog2());
        let slot = &mut self.cache.0[hash as usize % SLOTS];
        if (*slot ^ hash) >> 16 != 0 || crate::knob::k(60, 0) != 0 {
            *slot = hash & !0xffff | u64::from(evaluate().0 as u16);
        }
        Estimate((*slot as i16).into())
    }
}
