//! The files that a review writes: the annotated games, and a picture.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::chart;
use crate::cli::output::warn;
use crate::cli::plot;
use crate::formats::{Dropped, Format, Record};
use crate::review::{self, Judgement};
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
    PossibleValuesParser::new(FORMATS.map(Format::name))
        .try_map(|name| Format::named(&name).ok_or("no such format"))
}

fn annotated_path(text: &str) -> Result<(PathBuf, Format), &'static str> {
    let format = Format::of_path(text.as_ref()).filter(|format| FORMATS.contains(format));
    Ok((text.into(), format.ok_or("the name must end in .ggf, .sgf, .pgn or .json")?))
}

/// `record` with `judgements`, as it stands in a file. `dropped` hears only of the record's own.
pub(super) fn annotated(
    record: &Record,
    judgements: &[Judgement],
    format: Format,
    dropped: &mut Dropped,
) -> String {
    record.write(format, dropped);
    let mut record = record.clone();
    review::annotate(&mut record, judgements);
    record.to_text(format) + format.terminator()
}

impl SaveArgs {
    /// Takes the files before the work, so that a refusal comes at once. The games may take the
    /// place of one of the `inputs`, but nothing that of the `others` that the review reads.
    pub(super) fn claim(&self, inputs: &[String], others: &[&Path]) -> anyhow::Result<Saving> {
        let claim_games = |(path, format): &(PathBuf, Format)| {
            let file = Destination::claim(path, self.overwrite)?.apart_from(others)?;
            let (text, dropped) = Default::default();
            anyhow::Ok(Games { file, format: *format, text, dropped })
        };
        let claim_picture =
            |path| anyhow::Ok(plot::claim(path)?.apart_from(inputs)?.apart_from(others)?);
        let games = self.out.as_ref().map(claim_games).transpose()?;
        let is_in_place = games.as_ref().is_some_and(|games| games.file.is_among(inputs));
        Ok(Saving {
            games,
            replaced: if is_in_place { inputs.into() } else { Vec::new() },
            has_judgements: false,
            picture: self.plot.as_deref().map(claim_picture).transpose()?,
            picture_path: self.plot.clone(),
        })
    }
}

pub(super) struct Saving {
    games: Option<Games>,
    /// The inputs, if the games are to take the place of one.
    replaced: Vec<String>,
    has_judgements: bool,
    /// Until the first game is drawn.
    picture: Option<Destination>,
    /// Until the user is told that no other is.
    picture_path: Option<PathBuf>,
}

/// They are written at the end, when the input has been read.
struct Games {
    file: Destination,
    format: Format,
    text: String,
    dropped: Dropped,
}

impl Saving {
    pub(super) fn is_in_place(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// Fails if the input is to be replaced, since that would lose `what`.
    pub(super) fn forbid_loss(&self, what: impl Display) -> anyhow::Result<()> {
        Ok(self.games.iter().try_for_each(|it| it.file.forbid_loss(&self.replaced, &what))?)
    }

    pub(super) fn add(&mut self, record: &Record, judgements: &[Judgement]) -> anyhow::Result<()> {
        self.has_judgements |= !judgements.is_empty();
        let Some(Games { file, format, text, dropped }) = &mut self.games else { return Ok(()) };
        *text += &annotated(record, judgements, *format, dropped);
        if !dropped.is_empty() {
            let loss = format_args!("what {format} cannot hold ({dropped})");
            file.forbid_loss(&self.replaced, loss)?;
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, title: String, judgements: &[Judgement]) -> anyhow::Result<()> {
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

    /// Writes the games unless the review has failed, and else says what is not written.
    pub(super) fn finish(
        self,
        reviewed: anyhow::Result<()>,
        is_interrupted: bool,
    ) -> anyhow::Result<()> {
        let spares_old_file = is_interrupted && !self.is_in_place();
        let files = self.games.iter().map(|games| &games.file).chain(&self.picture);
        let mut unwritten = files.map(|file| file.name().display());
        match (reviewed, unwritten.clone().next()) {
            // The cause becomes text, since a closed pipe alone would count as success.
            (Err(cause), Some(name)) => return Err(anyhow!("{name} is not written: {cause:#}")),
            (reviewed, _) => reviewed?,
        }
        if !self.has_judgements {
            unwritten
                .by_ref()
                .for_each(|it| warn(format!("{it} is not written, as no game was reviewed")));
            return Ok(());
        }
        self.games.map_or(Ok(()), |games| games.write(spares_old_file))
    }
}

impl Games {
    /// An old file may hold a whole review, so one that was interrupted goes beside it.
    fn write(self, spares_old_file: bool) -> anyhow::Result<()> {
        let Self { mut file, format, text, dropped } = self;
        if !dropped.is_empty() {
            warn(format_args!("{format} cannot hold: {dropped}"));
        }
        if spares_old_file && file.holds_data() {
            let beside = |number| file.name().with_extension(format!("part{number}.{format}"));
            let path = (1..u32::MAX).map(beside).find(|path| !path.exists()).context("no name")?;
            let (old, new) = (file.name().display(), path.display());
            warn(format_args!("{old} stays as it was; the review so far goes to {new}"));
            file = Destination::claim(&path, false)?;
        }
        Ok(file.write(text)?)
    }
}
