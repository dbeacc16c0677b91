//! One thread's memory of recent evaluations.
//!
//! A search meets most leaves several times, and an evaluation waits on dozens of scattered rows
//! where this takes one read. It keeps 48 bits of the hash in place of the board, so one lookup in
//! 10^14 may give another board's estimate. It is never asked about a full board, whose score is
//! exact.

use arrayvec::ArrayVec;

use super::features::Parent;
use super::network::Evaluator;
use crate::board::Board;
use crate::kernel::{Kernel, prefetch};
use crate::score::Estimate;

const SLOTS: usize = 1 << 15;
/// Few boards have more moves than this.
const BATCH: usize = 16;

/// The low bits of a hash choose the slot, which holds the estimate in their place.
pub(crate) struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub(crate) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn recall(&mut self, board: Board, evaluate: impl FnOnce() -> Estimate) -> Estimate {
        if board.empties().is_empty() {
            return board.final_score().into();
        }
        let key = Key::of(board);
        match self.get(key) {
            Some(known) => known,
            None => self.put(key, evaluate()),
        }
    }

    #[inline(always)]
    fn get(&self, key: Key) -> Option<Estimate> {
        let slot = self.0[key.slot()];
        ((slot ^ key.0) >> u16::BITS == 0).then_some(Estimate((slot as i16).into()))
    }

    #[inline(always)]
    fn put(&mut self, key: Key, estimate: Estimate) -> Estimate {
        self.0[key.slot()] = key.0 & !u64::from(u16::MAX) | u64::from(estimate.0 as u16);
        estimate
    }
}

#[derive(Clone, Copy)]
struct Key(u64);

impl Key {
    #[inline(always)]
    fn of(board: Board) -> Self {
        Self(board.hash().rotate_left(u16::BITS))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        self.0 as usize % SLOTS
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
    pub(crate) fn parent(&self, board: Board) -> Parent {
        self.evaluator.parent(board)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, board: Board) {
        prefetch(&self.cache.0[Key::of(board).slot()]);
    }

    #[inline(always)]
    pub(crate) fn evaluate(&mut self, board: Board) -> Estimate {
        self.cache.recall(
            board,
            #[inline(always)]
            || self.evaluator.evaluate(self.kernel, board),
        )
    }

    #[inline(always)]
    pub(crate) fn evaluate_child(&mut self, parent: &Parent, board: Board) -> Estimate {
        self.cache.recall(
            board,
            #[inline(always)]
            || self.evaluator.evaluate_child(self.kernel, parent, board),
        )
    }

    /// Fills in the estimate of each of `children`. The network runs on all of them back to back,
    /// so that their waits for memory overlap.
    #[inline(always)]
    pub(crate) fn evaluate_children<'c>(
        &mut self,
        parent: Board,
        children: impl Iterator<Item = (Board, &'c mut Estimate)>,
    ) {
        let Self { kernel, evaluator, .. } = *self;
        let (parent, mut pending) = (self.parent(parent), ArrayVec::<_, BATCH>::new());
        for (board, estimate) in children {
            let key = Key::of(board);
            if let Some(known) = self.cache.get(key) {
                *estimate = known;
            } else if pending.is_full() {
                *estimate = evaluator.evaluate(kernel, board);
            } else if let Some(inputs) = evaluator.child_inputs(kernel, &parent, board) {
                pending.push((inputs, key, estimate));
            } else {
                *estimate = evaluator.evaluate_without_moves(kernel, board);
            }
        }
        for (inputs, key, estimate) in &mut pending {
            **estimate = self.cache.put(*key, evaluator.infer(kernel, inputs));
        }
    }
}
