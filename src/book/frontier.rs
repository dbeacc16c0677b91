//! Which positions a book should take in next: Lincke's drop-out expansion.
//!
//! A line costs the discs that both sides lose along it, and a little for each move. The cheapest
//! lines are those that strong players are the likeliest to reach.

use std::collections::{BTreeSet, HashMap};

use super::file::Book;
use super::key::Key;
use super::node::Source;
use crate::board::Board;
use crate::kernel::Portable;
use crate::score::Estimate;

/// The `count` positions outside `book` that are cheapest to reach from one of the `roots`.
pub(super) fn cheapest(
    book: &Book,
    roots: &BTreeSet<Key>,
    move_cost: Estimate,
    count: usize,
) -> Vec<Board> {
    let mut costs: HashMap<_, _> = roots.iter().map(|&root| (root, Estimate::ZERO)).collect();
    // In this order a position's cost is final when its turn comes, and those outside are left over.
    for record in book.records().iter().rev() {
        let Some(cost) = costs.remove(&record.key()) else { continue };
        for scored in book.node_of(record).trusted() {
            let is_settled = scored.source == Source::Leaf && scored.value.is_exact();
            let child = Key::reached_by(record.key().board.play(Portable, scored.square));
            let Some(child) = child.filter(|_| !is_settled) else { continue };
            let cost = cost + move_cost + record.value().score - scored.value.score;
            costs.entry(child).and_modify(|old| *old = cost.min(*old)).or_insert(cost);
        }
    }
    costs.retain(|key, _| book.value(key.board).is_none());
    let mut outside: Vec<_> = costs.into_iter().map(|(key, cost)| (cost, key)).collect();
    outside.sort_unstable();
    outside.into_iter().take(count).map(|(_, key)| key.board).collect()
}
