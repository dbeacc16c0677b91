//! The tree's memory: two halves, so that the part worth keeping for the next move can be copied
//! to the other half and the rest dropped at once.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{NewChild, TreeNode};
use crate::board::{Board, Move};
use crate::kernel::Portable;
use crate::platform::memory::Block;

/// A later position is sought this far down: both sides' moves, and a pass by each.
const REUSE_PLIES: u32 = 4;
/// While copying, the limits are checked after this many nodes.
const NODES_PER_CHECK: usize = 4096;
/// The root's children are always kept, so there is a move to report.
const ALWAYS_COPIED: usize = 1;

pub(crate) struct Tree {
    /// The root comes first, and each node's children lie side by side.
    nodes: Block<TreeNode>,
    spare: Block<TreeNode>,
    used: AtomicUsize,
    root_board: Option<Board>,
}

impl Tree {
    pub(crate) fn new(megabytes: usize) -> io::Result<Self> {
        let half =
            (megabytes.saturating_mul(1 << 19) / size_of::<TreeNode>()).min(u32::MAX as usize);
        Ok(Self {
            nodes: Block::zeroed(half)?,
            spare: Block::zeroed(half)?,
            used: AtomicUsize::new(0),
            root_board: None,
        })
    }

    pub(crate) fn clear(&mut self) {
        self.root_board = None;
    }

    /// Makes `board` the root. What is known below it is kept, until `is_out_of_time`.
    pub(super) fn move_root(&mut self, board: Board, is_out_of_time: impl Fn() -> bool) {
        let found = self.root_board.and_then(|root| self.find(0, root, board, REUSE_PLIES));
        match found {
            Some(0) => {}
            Some(place) => self.keep_only(place, is_out_of_time),
            None => {
                self.root().reset(Move::Pass.into());
                self.used = AtomicUsize::new(1);
            }
        }
        self.root_board = Some(board);
    }

    #[inline(always)]
    pub(super) fn root(&self) -> &TreeNode {
        &self.nodes[0]
    }

    #[inline(always)]
    pub(super) fn children(&self, node: &TreeNode) -> &[TreeNode] {
        &self.nodes[node.children()]
    }

    /// Gives `node` a child for each of `choices`, unless the tree is full or another thread is at it.
    #[inline(always)]
    pub(super) fn expand(&self, node: &TreeNode, choices: &[NewChild]) {
        if !node.claim() {
            return;
        }
        let places = self.allocate(choices.len());
        for (child, &choice) in self.nodes[places.clone()].iter().zip(choices) {
            child.reset(choice);
        }
        node.set_children(places);
    }

    #[inline(always)]
    fn allocate(&self, count: usize) -> Range<usize> {
        let grow = |used: usize| Some(used + count).filter(|&end| end <= self.nodes.len());
        self.used.fetch_update(Relaxed, Relaxed, grow).map_or(0..0, |first| first..first + count)
    }

    fn find(&self, place: usize, board: Board, wanted: Board, plies: u32) -> Option<usize> {
        if board == wanted {
            return Some(place);
        }
        // Discs never leave the board.
        if plies == 0 || !(wanted.empties() & !board.empties()).is_empty() {
            return None;
        }
        let below = |child: usize| {
            self.find(child, self.nodes[child].played_on(Portable, board), wanted, plies - 1)
        };
        self.nodes[place]
            .children()
            .filter_map(below)
            .max_by_key(|&found| self.nodes[found].visits())
    }

    /// Copies level by level, so that running out of time loses only the deepest nodes.
    fn keep_only(&mut self, place: usize, is_out_of_time: impl Fn() -> bool) {
        std::mem::swap(&mut self.nodes, &mut self.spare);
        self.root().copy_from(&self.spare[place]);
        let (mut next, mut used, mut copying) = (0, 1, true);
        while next < used {
            if copying && next % NODES_PER_CHECK == ALWAYS_COPIED {
                copying = !is_out_of_time();
            }
            let old_children = if copying { &self.spare[self.nodes[next].children()] } else { &[] };
            self.nodes[used..].iter().zip(old_children).for_each(|(copy, old)| copy.copy_from(old));
            self.nodes[next].set_children(used..used + old_children.len());
            used += old_children.len();
            next += 1;
        }
        self.used = AtomicUsize::new(used);
    }
}
