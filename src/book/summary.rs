//! How large a book is, and how far it can be trusted.

use serde::Serialize;

use super::file::Book;
use super::node::Source;

/// What [`Book::summary`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BookSummary {
    /// As [`Book::len`].
    pub positions: usize,
    /// The size of its file.
    pub bytes: usize,
    /// The least and the greatest of the searches that its values rest on, solves aside.
    pub depths: Option<[u32; 2]>,
    /// The positions in which a move without a score may be the best.
    pub open: usize,
}

impl Book {
    /// Looks at every position.
    pub fn summary(&self) -> BookSummary {
        let (mut depths, mut open) = (None, 0);
        for record in self.records() {
            let (board, node) = (record.key().board, self.node_of(record));
            open += usize::from(node.is_open());
            let counts = node.upper_bound().is_some()
                || node.moves.iter().any(|scored| scored.source == Source::Leaf);
            let depth = record.leaf().map(|leaf| leaf.value.effort.depth);
            if let Some(depth) = depth.filter(|&depth| counts && depth < board.empties().len()) {
                let [least, most] = depths.unwrap_or([depth; 2]);
                depths = Some([depth.min(least), depth.max(most)]);
            }
        }
        BookSummary { positions: self.len(), bytes: self.to_bytes().len(), depths, open }
    }
}
