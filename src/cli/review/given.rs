//! The opening moves that the players did not choose, in games that do not say so themselves.

use std::collections::HashSet;

use clap::ValueHint;

use crate::board::{Board, Position, Symmetry};
use crate::cli::input::TextArgs;
use crate::formats::Record;

#[derive(Debug, clap::Args)]
pub(super) struct GivenArgs {
    /// Count the first N plies of each game as given [default: 8 in a game marked XOT, else 0]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// Count a game as given up to the end of an opening in this file, such as the XOT list
    #[arg(long, value_name = "FILE", conflicts_with = "given", value_hint = ValueHint::FilePath)]
    pub openings: Option<String>,
}

pub(super) struct Given {
    plies: Option<usize>,
    /// Where the openings end, up to symmetry.
    ends: HashSet<Board>,
}

impl GivenArgs {
    pub(super) fn read(&self, text: TextArgs) -> anyhow::Result<Given> {
        let mut ends = HashSet::new();
        if let Some(path) = &self.openings {
            for opening in text.open(std::slice::from_ref(path))?.strict() {
                ends.insert(key(opening?.1.game.position()));
            }
        }
        Ok(Given { plies: self.given, ends })
    }
}

impl Given {
    /// How many plies of `record` were given.
    pub(super) fn plies(&self, record: &Record) -> usize {
        let before_moves = record.game.plies().iter().map(|&(position, _)| position);
        let positions = before_moves.chain([record.game.position()]).enumerate();
        let listed = positions.filter(|&(_, position)| self.ends.contains(&key(position))).last();
        self.plies.or(listed.map(|(plies, _)| plies)).unwrap_or(record.given)
    }
}

fn key(position: Position) -> Board {
    Symmetry::canonical(position.board())
}
