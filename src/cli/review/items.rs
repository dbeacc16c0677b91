//! The input of a review: the games to judge, and what stands between them.

use std::borrow::{Borrow, Cow};
use std::iter;

use crate::cli::pick::Picked;
use crate::formats::{Place, Record};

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

/// The games that are `picked`. A file that is saved `in_place` keeps its other records too.
pub(super) fn all(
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
