//! `outflank book`: making, reading and exchanging opening books.

mod build;
mod cut;
mod exchange;
mod named;
mod show;

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::files::Out;
use super::output::{Outcome, warn};
use crate::BookChoice;
use crate::book::{Book, BookSummary};

const CLOSING_ADVICE: &str = "`book build --from` searches them";

const EXAMPLES: &str = "\
Examples:
  outflank book show f5d6c3d3c4 --games samples/games.pgn
  outflank book show Tiger --games samples/games.pgn --player \"Outflank level 5\"
  outflank book cut builtin --max-loss 2 --plies 10 --out repertoire.book
  outflank book build --games samples/games.pgn --plies 12 --depth 14 --out mine.book
  outflank book merge builtin mine.book --out both.book
  outflank book export both.book --to edax --out book.dat
  outflank book import book.dat --out edax.book";

/// Build, look into and exchange opening books
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    Show(show::Args),
    Build(Box<build::Args>),
    Cut(cut::Args),
    Merge(exchange::MergeArgs),
    Import(exchange::ImportArgs),
    Export(exchange::ExportArgs),
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.action {
        Action::Show(args) => show::run(args),
        Action::Build(args) => build::run(&args),
        Action::Cut(args) => cut::run(args),
        Action::Merge(args) => exchange::merge(&args),
        Action::Import(args) => exchange::import(&args),
        Action::Export(args) => exchange::export(&args),
    }
}

/// Opens a file, or the embedded book by the name that `--book` has for it.
fn open(name: &Path) -> anyhow::Result<Arc<Book>> {
    let choice = name.to_str().map_or_else(|| BookChoice::File(name.into()), BookChoice::named);
    choice.load()?.context("expected builtin or a book's file, not off")
}

fn describe(book: &Book) -> String {
    let BookSummary { positions, bytes, depths, open, .. } = book.summary();
    let mut text = format!("{positions} positions in {bytes} bytes");
    match depths {
        Some([least, most]) if least < most => text += &format!(", at depths {least} to {most}"),
        Some([depth, _]) => text += &format!(", at depth {depth}"),
        None => {}
    }
    if open > 0 {
        text += &format!("; in {open} the best move is not known, and {CLOSING_ADVICE}");
    }
    text
}

/// On stderr, since the book itself may have gone to stdout.
fn tell_of(book: &Book, path: &Path) {
    warn(format_args!("{}: {}", path.display(), describe(book)));
}
