//! The files that a review writes: the annotated games, and a picture.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::ValueEnum;

use super::chart;
use crate::cli::output::warn;
use crate::cli::plot;
use crate::formats::{Format, Record};
use crate::review::Judgement;
use crate::storage::Destination;

#[derive(Debug, clap::Args)]
pub(super) struct SaveArgs {
    /// Save the annotated games; the name's end, .ggf, .sgf or .pgn, gives the format
    #[arg(long, value_name = "FILE", value_parser = annotated_path)]
    out: Option<(PathBuf, Notation)>,
    /// Let --out replace a file that exists
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Draw the score of the first game that is reviewed; this replaces the file
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
}

/// The formats that have room for a review.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum Notation {
    Ggf,
    Sgf,
    Pgn,
}

impl Notation {
    pub(super) fn text(self, record: &Record) -> String {
        match self {
            Self::Ggf => record.to_text(Format::Ggf),
            Self::Sgf => record.to_text(Format::Sgf),
            Self::Pgn => record.to_text(Format::Pgn) + "\n",
        }
    }
}

fn annotated_path(text: &str) -> Result<(PathBuf, Notation), &'static str> {
    let extension = Path::new(text).extension().and_then(|end| end.to_str()).unwrap_or_default();
    let notation = Notation::from_str(extension, true);
    Ok((text.into(), notation.map_err(|_| "the name must end in .ggf, .sgf or .pgn")?))
}

impl SaveArgs {
    /// Takes the files before the work, so that a refusal comes at once.
    pub(super) fn claim(&self) -> anyhow::Result<Saving> {
        let claim_games = |(path, notation): &(PathBuf, Notation)| {
            let file = Destination::claim(path, self.overwrite)?;
            anyhow::Ok(Games { file, path: path.clone(), notation: *notation, text: String::new() })
        };
        Ok(Saving {
            games: self.out.as_ref().map(claim_games).transpose()?,
            picture: self.plot.as_deref().map(plot::claim).transpose()?,
            picture_path: self.plot.clone(),
        })
    }
}

pub(super) struct Saving {
    games: Option<Games>,
    /// Until the first game is drawn.
    picture: Option<Destination>,
    /// Until the user is told that no other is.
    picture_path: Option<PathBuf>,
}

/// They are written at the end, when the input has been read, which may be the same file.
struct Games {
    file: Destination,
    path: PathBuf,
    notation: Notation,
    text: String,
}

impl Saving {
    pub(super) fn add(
        &mut self,
        title: String,
        record: &Record,
        judgements: &[Judgement],
    ) -> anyhow::Result<()> {
        if let Some(Games { notation, text, .. }) = &mut self.games {
            text.extend([&notation.text(record), "\n"]);
        }
        if let Some(picture) = self.picture.take() {
            picture.write(plot::svg(&[chart::panel(title, judgements)])?)?;
        } else if let Some(path) = self.picture_path.take() {
            warn(format_args!(
                "{} shows only the first game; --game picks another",
                path.display()
            ));
        }
        Ok(())
    }

    /// Writes the games if the review has come to its end, and else says what is not written.
    pub(super) fn finish(self, reviewed: anyhow::Result<()>) -> anyhow::Result<()> {
        let undrawn = self.picture.and(self.picture_path);
        let unwritten = self.games.as_ref().map(|games| games.path.clone()).or(undrawn.clone());
        match (reviewed, unwritten) {
            // The cause becomes text, since a closed pipe alone would count as success.
            (Err(cause), Some(path)) => {
                return Err(anyhow!("{} is not written: {cause:#}", path.display()));
            }
            (reviewed, _) => reviewed?,
        }
        let unsaved = match self.games {
            Some(games) if !games.text.is_empty() => return Ok(games.file.write(games.text)?),
            games => games.map(|games| games.path),
        };
        for path in [unsaved, undrawn].into_iter().flatten() {
            warn(format_args!("{} is not written, as no game was reviewed", path.display()));
        }
        Ok(())
    }
}
