//! The files that a review writes: the annotated games, and a picture.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::output::warn;
use crate::cli::plot;
use crate::formats::{Format, Record};
use crate::review::{self, AnnotatedFile, Judgement};
use crate::storage::Destination;

/// Those that have room for a review.
const FORMATS: [Format; 4] = [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json];

#[derive(Debug, clap::Args)]
pub(super) struct SaveArgs {
    /// Save the annotated games; the name's end, .ggf, .sgf, .pgn or .json, gives the format
    #[arg(long, value_name = "FILE", value_parser = annotated_path)]
    pub out: Option<(PathBuf, Format)>,
    /// Let --out replace a file that exists
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Draw the score of the first game that is reviewed; this replaces the file
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
}

pub(super) fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(FORMATS.map(Format::name)).try_map(|name| name.parse::<Format>())
}

fn annotated_path(text: &str) -> Result<(PathBuf, Format), &'static str> {
    let format = Format::of_path(text.as_ref()).filter(|format| FORMATS.contains(format));
    Ok((text.into(), format.ok_or("the name must end in .ggf, .sgf, .pgn or .json")?))
}

impl SaveArgs {
    /// Takes the files before the work, so that a refusal comes at once. The games may take the
    /// place of one of the `inputs`, but nothing that of the `others` that the review reads.
    pub(super) fn claim(&self, inputs: &[String], others: &[&Path]) -> Result<Saving> {
        let claim_games = |(path, format): &(PathBuf, Format)| {
            let file = Destination::claim(path, self.overwrite)?.apart_from(others)?;
            anyhow::Ok(AnnotatedFile::new(file, *format, inputs))
        };
        let claim_picture =
            |path| anyhow::Ok(plot::claim(path)?.apart_from(inputs)?.apart_from(others)?);
        Ok(Saving {
            games: self.out.as_ref().map(claim_games).transpose()?,
            picture: self.plot.as_deref().map(claim_picture).transpose()?,
            picture_path: self.plot.clone(),
            has_judgements: false,
        })
    }
}

pub(super) struct Saving {
    pub games: Option<AnnotatedFile>,
    /// Until the first game is drawn.
    picture: Option<Destination>,
    /// Until the user is told that no other is.
    picture_path: Option<PathBuf>,
    has_judgements: bool,
}

impl Saving {
    pub(super) fn add(&mut self, title: &str, record: &Record, judged: &[Judgement]) -> Result<()> {
        self.games.iter_mut().try_for_each(|games| games.add(record, judged))?;
        if judged.is_empty() {
            return Ok(());
        }
        self.has_judgements = true;
        if let Some(picture) = self.picture.take() {
            picture.write(crate::plot::svg(&[review::chart(title.into(), judged)])?)?;
        } else if let Some(path) = self.picture_path.take() {
            warn(format!("{} shows only the first game; --game picks another", path.display()));
        }
        Ok(())
    }

    /// Writes the games unless the review has failed, and else says what is not written.
    pub(super) fn finish(self, reviewed: Result<()>, is_interrupted: bool) -> Result<()> {
        let files = self.games.iter().map(|games| &games.file).chain(&self.picture);
        let unwritten: Vec<_> = files.map(|file| file.name().to_owned()).collect();
        match (reviewed, unwritten.first().map(|path| path.display())) {
            // The cause becomes text, since a closed pipe alone would count as success.
            (Err(cause), Some(name)) => return Err(anyhow!("{name} is not written: {cause:#}")),
            (reviewed, _) => reviewed?,
        }
        let Some(games) = self.games.filter(|_| self.has_judgements) else {
            for path in unwritten {
                warn(format!("{} is not written, as no game was reviewed", path.display()));
            }
            return Ok(());
        };
        let name = unwritten[0].display();
        if !games.dropped.is_empty() {
            warn(format!("{name} cannot hold: {}", games.dropped));
        }
        let written = games.write(is_interrupted)?;
        if written != unwritten[0] {
            warn(format!("{name} stays as it was; the review so far is in {}", written.display()));
        }
        Ok(())
    }
}
