//! The input of a review: the games to judge, and what stands between them.

use std::borrow::{Borrow, Cow};
use std::iter;

use anyhow::Result;
use serde::Serialize;

use crate::cli::input::InputArgs;
use crate::cli::pick::{PickArgs, Picked, colors};
use crate::formats::{Place, PlayerFilter, Record};
use crate::problem::Prefetch;
use crate::review::GivenOpenings;
use crate::{Color, Control};

/// The flags that say which moves are to be judged.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct GameArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pick: PickArgs,
    /// Show only the moves of this side, and with --player only the games in which they had it
    #[arg(long, value_name = "COLOR", value_parser = colors(), ignore_case = true)]
    color: Option<Color>,
    /// Count the first N plies of each game as given [default: as many as it says, 8 for XOT]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// Count a game as given up to the end of an opening in this file, such as the XOT list
    #[arg(long, value_name = "FILE", conflicts_with = "given", value_hint = clap::ValueHint::FilePath)]
    pub openings: Option<String>,
}

impl GameArgs {
    pub(super) fn filter(&self) -> PlayerFilter {
        self.pick.filter(self.color)
    }

    pub(super) fn open(&self) -> Result<OpenGames> {
        let picked = self.pick.of_color(self.input.open()?, self.color);
        let listed = self.openings.clone().map(|path| self.input.text.open(&[path])).transpose()?;
        let listed = listed.into_iter().flat_map(|input| input.strict());
        let openings = listed.map(|it| Ok(it?.1.game.position())).collect::<Result<_>>()?;
        Ok(OpenGames { picked, openings, given: self.given, is_stream: self.input.is_stream() })
    }
}

pub(super) struct OpenGames {
    picked: Picked,
    openings: GivenOpenings,
    given: Option<usize>,
    is_stream: bool,
}

type Items = Box<dyn Iterator<Item = Result<InputGame, Skipped>> + Send>;

impl OpenGames {
    /// A file that is saved `in_place` keeps its other records too.
    pub(super) fn items(self, in_place: bool, control: &Control) -> Result<Items> {
        let Self { picked, openings, given, is_stream } = self;
        let given = move |record: &Record| given.or_else(|| openings.plies_in(&record.game));
        let items = all(picked, given, in_place);
        Ok(match is_stream {
            // An interrupt must not wait for the next line.
            true => Box::new(Prefetch::new(items, true, 1, control)?),
            false => Box::new(items),
        })
    }
}

/// A line of `--json`.
#[derive(Serialize)]
pub(super) struct PlyRow<'a, T> {
    game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    found: &'a T,
    player: Option<&'a str>,
}

/// A game to be judged.
pub(super) struct InputGame {
    pub place: Place,
    /// With as many plies given as the flags say.
    pub record: Record,
    /// As many as the file says.
    given: usize,
}

pub(super) enum Skipped {
    /// Not reviewed, but part of the file that is to be replaced.
    Kept(Box<Record>),
    /// Why the record here cannot be reviewed.
    Bad(Place, String),
    /// Something of the input that cannot be written back.
    Lost(String),
    /// The game that was asked for is not there.
    Missing(anyhow::Error),
}

impl InputGame {
    /// What was `found` about a move of `side`.
    pub(super) fn row<'a, T>(&'a self, side: Color, found: &'a T) -> PlyRow<'a, T> {
        let Self { place, record, .. } = self;
        let player = Some(record.player(side).name.as_str()).filter(|it| !it.is_empty());
        let file = place.is_one_of_several.then_some(&*place.file);
        PlyRow { game: place.number, file, found, player }
    }

    pub(super) fn title(&self) -> String {
        let Place { file, number, is_one_of_several, .. } = &self.place;
        let file = if *is_one_of_several { format!(" ({file})") } else { String::new() };
        match (self.record.black.name.as_str(), self.record.white.name.as_str()) {
            ("", "") => format!("Game {number}{file}"),
            (black, white) => {
                format!("Game {number}{file}: {black} (black) against {white} (white)")
            }
        }
    }

    /// The flags may add to a game that it has given moves, but not change what it says of them.
    pub(super) fn as_read(&self) -> Cow<'_, Record> {
        let mut record = Cow::Borrowed(&self.record);
        if ![0, record.given].contains(&self.given) {
            record.to_mut().given = self.given;
        }
        record
    }
}

impl Borrow<Record> for InputGame {
    fn borrow(&self) -> &Record {
        &self.record
    }
}

fn all(
    picked: Picked,
    given: impl Fn(&Record) -> Option<usize>,
    in_place: bool,
) -> impl Iterator<Item = Result<InputGame, Skipped>> {
    let mut unread = Some(picked);
    let next = move || {
        let picked = unread.as_mut()?;
        let next = match in_place {
            true => picked.next_of_all(),
            false => picked.next().map(|(place, record)| (place, record, true)),
        };
        let Some((place, record, is_picked)) = next else {
            let skipped = picked.input().has_skipped();
            let lost = skipped.then(|| {
                Skipped::Lost("text that is in no game, or that could not be read".into())
            });
            let missing = unread.take()?.finish().err().map(Skipped::Missing);
            return Some(missing.into_iter().chain(lost).map(Err).collect());
        };
        Some(match record {
            Ok(record) if !is_picked => vec![Err(Skipped::Kept(record.into()))],
            Ok(record) if record.game.plies().is_empty() => {
                let bad = Skipped::Bad(place, "there are no moves to review".into());
                let kept = in_place.then(|| Skipped::Kept(record.into()));
                iter::once(bad).chain(kept).map(Err).collect()
            }
            Ok(mut record) => {
                let plies = given(&record).unwrap_or(record.given);
                let given = std::mem::replace(&mut record.given, plies);
                vec![Ok(InputGame { place, record, given })]
            }
            Err(error) => {
                let lost = Skipped::Lost(format!("game {}, which cannot be read", place.number));
                vec![Err(Skipped::Bad(place, error.to_string())), Err(lost)]
            }
        })
    };
    iter::from_fn(next).flatten()
}
