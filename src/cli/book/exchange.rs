//! `book merge`, `book import` and `book export`: books made from other books, with no search.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::Context;

use super::{CLOSING_ADVICE, Out, open, tell_of};
use crate::book::{Book, Imported};
use crate::cli::output::{Outcome, warn};

/// Join books or the shards of one. Where they differ, the deeper search counts
#[derive(Debug, clap::Args)]
pub(super) struct MergeArgs {
    /// Files in any order, or builtin
    #[arg(required = true, value_name = "BOOK")]
    books: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
}

/// Convert a book of Edax or Egaroucid
#[derive(Debug, clap::Args)]
pub(super) struct ImportArgs {
    /// Edax's book.dat or the text of its `book export`, or Egaroucid's .egbk3 or .egbk2
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    out: Out,
}

/// Write a book for another program
#[derive(Debug, clap::Args)]
pub(super) struct ExportArgs {
    /// A file, or builtin
    book: PathBuf,
    /// The format to write; Egaroucid reads Edax's too
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
    #[command(flatten)]
    out: Out,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Target {
    Edax,
}

pub(super) fn merge(args: &MergeArgs) -> anyhow::Result<Outcome> {
    let out = args.out.claim()?;
    let books = args.books.iter().map(|name| open(name)).collect::<Result<Vec<_>, _>>()?;
    let book = Book::merged(books.iter().map(|book| &**book));
    out.write(book.to_bytes())?;
    tell_of(&book, &args.out.path);
    Ok(Outcome::Done)
}

pub(super) fn import(args: &ImportArgs) -> anyhow::Result<Outcome> {
    let (out, name) = (args.out.claim()?.apart_from([&args.file])?, args.file.display());
    let file = File::open(&args.file).with_context(|| format!("cannot open {name}"))?;
    let Imported { book, illegal_moves, unscored, .. } =
        Book::import(BufReader::new(file)).with_context(|| format!("cannot import {name}"))?;
    out.write(book.to_bytes())?;
    tell_of(&book, &args.out.path);
    let mut outcome = Outcome::Done;
    for (count, what) in
        [(illegal_moves, "illegal moves"), (unscored, "positions without any score")]
    {
        if count > 0 {
            warn(format_args!("{name}: left out {count} {what}"));
            outcome = Outcome::Flawed;
        }
    }
    Ok(outcome)
}

pub(super) fn export(args: &ExportArgs) -> anyhow::Result<Outcome> {
    let (out, book) = (args.out.claim()?.apart_from([&args.book])?, open(&args.book)?);
    let (bytes, left_out) = match args.to {
        Target::Edax => book.to_edax(),
    };
    out.write(bytes)?;
    if left_out > 0 {
        let all = book.len();
        warn(format_args!(
            "left out {left_out} of {all} positions, where no move is known to play; {CLOSING_ADVICE}"
        ));
    }
    Ok(Outcome::Done)
}
