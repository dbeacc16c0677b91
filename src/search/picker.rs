//! The moves that a node has yet to try, cheapest first.

use super::node::{Child, Children, MOST_CHILDREN};

/// So many keys are compared at once, by a few vector instructions and no branch.
const LANES: usize = 16;
const TAKEN: i32 = i32::MAX;

/// Most nodes need only their first move, and a cost changes as it is refined, so nothing is sorted.
pub(super) struct MovePicker {
    pub children: Children,
    /// Each child's cost, with its place in the low bits.
    keys: [i32; MOST_CHILDREN],
    left: usize,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { children: Children::new(), keys: [TAKEN; MOST_CHILDREN], left: 0 }
    }

    /// Adds a child without a cost, which goes after those before it.
    #[inline(always)]
    pub(super) fn push(&mut self, child: Child) {
        self.set_cost(self.children.len(), 0);
        self.children.push(child);
        self.left += 1;
    }

    #[inline(always)]
    pub(super) fn left(&self) -> usize {
        self.left
    }

    #[inline(always)]
    pub(super) fn set_cost(&mut self, place: usize, cost: i32) {
        self.keys[place] = cost * MOST_CHILDREN as i32 + place as i32;
    }

    #[inline(always)]
    pub(super) fn cost(&self, place: usize) -> i32 {
        self.keys[place] >> MOST_CHILDREN.ilog2()
    }

    /// The place of the cheapest child that is left.
    #[inline(always)]
    pub(super) fn cheapest(&self) -> usize {
        let count = if self.children.len() <= LANES { LANES } else { MOST_CHILDREN };
        let mut least = TAKEN;
        for lanes in self.keys[..count].as_chunks::<LANES>().0 {
            least = lanes.iter().copied().fold(least, i32::min);
        }
        least as usize % MOST_CHILDREN
    }

    #[inline(always)]
    pub(super) fn take(&mut self, place: usize) -> Child {
        (self.keys[place], self.left) = (TAKEN, self.left - 1);
        self.children[place]
    }

    /// Undoes [`take`](Self::take).
    #[inline(always)]
    pub(super) fn put_back(&mut self, place: usize, cost: i32) {
        self.set_cost(place, cost);
        self.left += 1;
    }
}
