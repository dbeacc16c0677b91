//! `book cut`: a repertoire.

use std::path::PathBuf;

use anyhow::ensure;

use super::{Out, named, open, tell_of};
use crate::book::{Repertoire, opening_named};
use crate::cli::output::Outcome;
use crate::cli::pick::colors;
use crate::{Color, Game};

/// Keep only the short, good lines of a book: a repertoire
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A file, or builtin
    book: PathBuf,
    /// The discs that each move may lose against the best one
    #[arg(long, value_name = "DISCS", default_value_t = Repertoire::MAX_LOSS)]
    #[arg(value_parser = discs, allow_negative_numbers = true)]
    max_loss: f64,
    /// The length of the lines
    #[arg(long, value_name = "N", default_value_t = Repertoire::PLIES)]
    plies: u32,
    /// Keep only the best moves of this side
    #[arg(long, value_name = "COLOR", value_parser = colors(), ignore_case = true)]
    color: Option<Color>,
    /// Keep only the lines that begin with this opening, by its name or its moves
    #[arg(long, value_name = "OPENING", value_parser = opening)]
    opening: Option<Game>,
    #[command(flatten)]
    out: Out,
}

fn discs(text: &str) -> Result<f64, &'static str> {
    let discs = text.parse().ok().filter(|discs| (0.0..=128.0).contains(discs));
    discs.ok_or("expected a number of discs from 0 to 128")
}

fn opening(text: &str) -> anyhow::Result<Game> {
    match text.contains(|it: char| it.is_ascii_digit()) {
        true => Ok(text.parse()?),
        false => opening_named(text).ok_or_else(|| named::unknown(text)),
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let Args { book: name, max_loss, plies, color, opening, out } = args;
    let (file, book) = (out.claim()?.apart_from([&name])?, open(&name)?);
    let opening = opening.unwrap_or_default();
    let (start, length) = (opening.position(), opening.plies().len());
    let place = if length == 0 { "the usual start".into() } else { opening.to_string() };
    ensure!(book.score(start).is_some(), "{} does not hold {place}", name.display());
    ensure!(length <= plies as usize, "--plies must be at least {length}, as the opening has");
    let cut = book.cut(&Repertoire { opening, color, max_loss, plies });
    file.write(cut.to_bytes())?;
    tell_of(&cut, &out.path);
    Ok(Outcome::Done)
}
