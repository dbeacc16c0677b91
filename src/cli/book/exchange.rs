//! `book merge`, `book import` and `book export`: books made from other books, with no search.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::Context;

use super::{Out, open, tell_of};
use crate::book::Book;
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
    /// Edax's book.dat, or Egaroucid's .egbk3 or .egbk2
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
    let (out, name) = (args.out.claim()?, args.file.display());
    let file = File::open(&args.file).with_context(|| format!("cannot open {name}"))?;
    let imported =
        Book::import(BufReader::new(file)).with_context(|| format!("cannot import {name}"))?;
    out.write(imported.book.to_bytes())?;
    tell_of(&imported.book, &args.out.path);
    if imported.illegal_moves == 0 {
        return Ok(Outcome::Done);
    }
    warn(format_args!("{name}: left out {} illegal moves", imported.illegal_moves));
    Ok(Outcome::Flawed)
}

pub(super) fn export(args: &ExportArgs) -> anyhow::Result<Outcome> {
    let (out, book) = (args.out.claim()?, open(&args.book)?);
    match args.to {
        Target::Edax => out.write(book.to_edax())?,
    }
    Ok(Outcome::Done)
}
