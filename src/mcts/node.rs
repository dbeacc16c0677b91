//! One node of the tree. All threads update it at once, without a lock.

use std::ops::{Neg, Range};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI8, AtomicI64, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::policy::NodeStats;
use crate::board::{Board, Move, Square};
use crate::kernel::Kernel;
use crate::score::{Discs, Estimate};

/// Rewards are summed as whole multiples of this part of a win.
const REWARD_STEPS: u32 = 1 << 12;
const PASS: u8 = 64;
const UNPROVEN: i8 = i8::MIN;
/// In `child_count`, while one thread is making the children.
const CLAIMED: u8 = u8::MAX;

/// The result of one simulation for one side; negate it for the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    reward: u32,
    score: Estimate,
}

impl Sample {
    #[inline(always)]
    pub(super) fn of_result(discs: Discs) -> Self {
        Self { reward: (discs.0.signum() + 1) as u32 * (REWARD_STEPS / 2), score: discs.into() }
    }

    #[inline(always)]
    pub(super) fn of_estimate(score: Estimate, win_chance: f32) -> Self {
        Self { reward: (win_chance * REWARD_STEPS as f32) as u32, score }
    }
}

impl Neg for Sample {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { reward: REWARD_STEPS - self.reward, score: -self.score }
    }
}

/// A move, and under PUCT what the evaluation makes of it. Both numbers run from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct NewChild {
    pub choice: Move,
    pub prior: f32,
    pub expected: f32,
}

impl From<Move> for NewChild {
    #[inline(always)]
    fn from(choice: Move) -> Self {
        Self { choice, prior: 1.0, expected: 0.5 }
    }
}

/// A move and what became of it, seen by the side that makes the move.
#[derive(Zeroable)]
pub(super) struct TreeNode {
    visits: AtomicU64,
    rewards: AtomicU64,
    squared_rewards: AtomicU64,
    scores: AtomicI64,
    first_child: AtomicU32,
    /// Both are in parts of `u16::MAX`.
    prior: AtomicU16,
    expected: AtomicU16,
    child_count: AtomicU8,
    square: AtomicU8,
    proof: AtomicI8,
}

impl TreeNode {
    #[inline(always)]
    pub(super) fn reset(&self, NewChild { choice, prior, expected }: NewChild) {
        self.prior.store(to_parts(prior), Relaxed);
        self.expected.store(to_parts(expected), Relaxed);
        for counter in [&self.visits, &self.rewards, &self.squared_rewards] {
            counter.store(0, Relaxed);
        }
        self.scores.store(0, Relaxed);
        self.child_count.store(0, Relaxed);
        self.proof.store(UNPROVEN, Relaxed);
        let code = if let Move::Place(square) = choice { square.index() as u8 } else { PASS };
        self.square.store(code, Relaxed);
    }

    /// Takes over all of `other`, whose children stay where they are. No search may be running.
    pub(super) fn copy_from(&self, other: &Self) {
        self.reset(other.choice().into());
        self.prior.store(other.prior.load(Relaxed), Relaxed);
        self.expected.store(other.expected.load(Relaxed), Relaxed);
        self.visits.store(other.visits(), Relaxed);
        self.rewards.store(other.rewards.load(Relaxed), Relaxed);
        self.squared_rewards.store(other.squared_rewards.load(Relaxed), Relaxed);
        self.scores.store(other.scores.load(Relaxed), Relaxed);
        self.proof.store(other.proof.load(Relaxed), Relaxed);
        self.set_children(other.children());
    }

    #[inline(always)]
    pub(super) fn choice(&self) -> Move {
        match self.square.load(Relaxed) {
            PASS => Move::Pass,
            index => Move::Place(Square::from_index(index.into())),
        }
    }

    #[inline(always)]
    pub(super) fn played_on(&self, kernel: impl Kernel, board: Board) -> Board {
        match self.choice() {
            Move::Place(square) => board.play(kernel, square),
            Move::Pass => board.pass(),
        }
    }

    /// The places of the children in the tree; none until they are all made.
    #[inline(always)]
    pub(super) fn children(&self) -> Range<usize> {
        match self.child_count.load(Acquire) {
            0 | CLAIMED => 0..0,
            count => {
                let first = self.first_child.load(Relaxed) as usize;
                first..first + usize::from(count)
            }
        }
    }

    /// Whether the caller has won the right to make the children.
    #[inline(always)]
    pub(super) fn claim(&self) -> bool {
        self.child_count.compare_exchange(0, CLAIMED, Acquire, Relaxed).is_ok()
    }

    #[inline(always)]
    pub(super) fn set_children(&self, places: Range<usize>) {
        self.first_child.store(places.start as u32, Relaxed);
        self.child_count.store(places.len() as u8, Release);
    }

    /// Counts a visit, and returns how many came before. Until its value is recorded it reads as a
    /// loss, which steers the other threads elsewhere.
    #[inline(always)]
    pub(super) fn enter(&self) -> u64 {
        self.visits.fetch_add(1, Relaxed)
    }

    #[inline(always)]
    pub(super) fn record(&self, Sample { reward, score }: Sample) {
        self.rewards.fetch_add(reward.into(), Relaxed);
        self.squared_rewards.fetch_add((reward * reward / REWARD_STEPS).into(), Relaxed);
        self.scores.fetch_add(score.0.into(), Relaxed);
    }

    #[inline(always)]
    pub(super) fn visits(&self) -> u64 {
        self.visits.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn stats(&self) -> NodeStats {
        // A signed integer becomes a float in one instruction, an unsigned one in several.
        let real = |sum: &AtomicU64| sum.load(Relaxed).cast_signed() as f32;
        let wins = |sum| real(sum) / REWARD_STEPS as f32;
        NodeStats {
            visits: real(&self.visits),
            rewards: wins(&self.rewards),
            squared_rewards: wins(&self.squared_rewards),
            prior: from_parts(self.prior.load(Relaxed)),
            expected: from_parts(self.expected.load(Relaxed)),
        }
    }

    /// Expects what the best of `replies` leaves, as minimax does. Says whether that changed it.
    #[inline(always)]
    pub(super) fn expect_best_of(&self, replies: &[Self]) -> bool {
        let best = replies.iter().map(|reply| reply.expected.load(Relaxed)).max();
        let Some(expected) = best.map(|best| u16::MAX - best) else { return true };
        let has_changed = self.expected.load(Relaxed) != expected;
        self.expected.store(expected, Relaxed);
        has_changed
    }

    pub(super) fn mean_score(&self) -> Estimate {
        Estimate((self.scores.load(Relaxed) as f64 / self.visits().max(1) as f64).round() as i32)
    }

    /// A result whose sign is proven. Its size is only that of one line of play.
    #[inline(always)]
    pub(super) fn proof(&self) -> Option<Discs> {
        let discs = self.proof.load(Relaxed);
        (discs != UNPROVEN).then_some(Discs(discs.into()))
    }

    #[inline(always)]
    pub(super) fn prove(&self, result: Discs) {
        self.proof.store(result.0 as i8, Relaxed);
        self.expected.store(to_parts((result.0.signum() + 1) as f32 / 2.0), Relaxed);
    }
}

#[inline(always)]
fn to_parts(share: f32) -> u16 {
    (share * f32::from(u16::MAX)) as u16
}

#[inline(always)]
fn from_parts(parts: u16) -> f32 {
    f32::from(parts) * (1.0 / f32::from(u16::MAX))
}
