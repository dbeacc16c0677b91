//! How large a book is, and how far it can be trusted.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::book::Book;
use crate::cli::output::warn;

#[derive(Serialize)]
pub(super) struct Summary {
    positions: usize,
    bytes: usize,
    /// The least and the greatest.
    depths: Option<[u32; 2]>,
    open: usize,
}

impl Summary {
    pub(super) fn of(book: &Book) -> Self {
        let census = book.census();
        Self {
            positions: book.len(),
            bytes: book.as_bytes().len(),
            depths: census.depths.map(|depths| depths.into_inner().into()),
            open: census.open,
        }
    }

    /// On stderr, since the book itself may have gone to stdout.
    pub(super) fn tell(&self, path: &Path) {
        warn(format_args!("{}: {self}", path.display()));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions in {} bytes", self.positions, self.bytes)?;
        match self.depths {
            Some([least, most]) if least < most => write!(f, ", at depths {least} to {most}")?,
            Some([depth, _]) => write!(f, ", at depth {depth}")?,
            None => {}
        }
        if self.open > 0 {
            let advice = "`book build --from` searches them";
            write!(f, "; in {} the best move is not known, and {advice}", self.open)?;
        }
        Ok(())
    }
}
