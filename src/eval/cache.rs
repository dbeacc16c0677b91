//! One thread's memory of recent evaluations.
//!
//! A search meets most leaves several times, and an evaluation waits on dozens of scattered rows
//! where this takes one read. It keeps 40 bits of the hash in place of the board, so one lookup in
//! 10^12 may give another board's estimate. It is never asked about a full board, whose score is
//! exact.

use super::features::Parent;
use super::network::{Assessment, Evaluator};
use super::uncertainty::Uncertainty;
use crate::board::Board;
use crate::kernel::{Kernel, prefetch};
use crate::score::Estimate;

/// With more, the hits that are gained cost more than they save, since the rows need the core's cache too.
const SLOTS: usize = 1 << 16;
const ASSESSMENT_BITS: u32 = u16::BITS + u8::BITS;

/// The low bits of a hash choose the slot, which holds the assessment in their place.
pub(crate) struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub(crate) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn probe(&mut self, board: Board, assess: impl FnOnce() -> Assessment) -> Assessment {
        if board.empties().is_empty() {
            return Assessment::of_finished_game(board);
        }
        let (key, index) = locate(board);
        let slot = &mut self.0[index];
        if (*slot ^ key) >> ASSESSMENT_BITS == 0 {
            let (estimate, uncertainty) = (*slot as i16, (*slot >> u16::BITS) as u8);
            return Assessment {
                estimate: Estimate(estimate.into()),
                uncertainty: Uncertainty(uncertainty),
            };
        }
        let fresh = assess();
        let bits = u64::from(fresh.uncertainty.0) << u16::BITS | u64::from(fresh.estimate.0 as u16);
        *slot = key >> ASSESSMENT_BITS << ASSESSMENT_BITS | bits;
        fresh
    }
}

/// The key of `board`, and the index of its slot.
#[inline(always)]
fn locate(board: Board) -> (u64, usize) {
    let key = board.hash().rotate_left(u16::BITS);
    (key, key as usize % SLOTS)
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
        prefetch(&self.cache.0[locate(board).1]);
    }

    #[inline(always)]
    pub(crate) fn evaluate(&mut self, board: Board) -> Estimate {
        self.assess(board).estimate
    }

    #[inline(always)]
    pub(crate) fn assess(&mut self, board: Board) -> Assessment {
        self.cache.probe(
            board,
            #[inline(always)]
            || self.evaluator.assess(self.kernel, board),
        )
    }

    #[inline(always)]
    pub(crate) fn evaluate_child(&mut self, parent: &Parent, board: Board) -> Estimate {
        let assessment = self.cache.probe(
            board,
            #[inline(always)]
            || self.evaluator.assess_child(self.kernel, parent, board),
        );
        assessment.estimate
    }
}
