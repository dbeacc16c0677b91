//! The shards of one self-play run, dealt back into one file.

use std::path::PathBuf;

use super::error::{Error, GamesError};
use super::games::{End, GameReader, Header};
use crate::progress::Observer;
use crate::storage::{Destination, ensure_same_settings};

/// Joins all `shards` of a run, in any order, into the file that a single run gives. Returns whether
/// they were sound; if one had a damaged end, the games before that are still written.
pub fn merge(shards: &[PathBuf], out: Destination, observer: &Observer) -> Result<bool, Error> {
    let mut readers: Vec<_> = GameReader::open_all(shards, observer)?.collect::<Result<_, _>>()?;
    readers.sort_by_key(|reader| reader.header.shard);
    let first = readers.first().ok_or(Error::TooFewGames("to merge".into()))?;
    let (whole, parts) = (Header { shard: [1, 1], ..first.header }, readers.len());
    for (part, reader) in (1..).zip(&readers) {
        let shard = [part, parts as u32];
        ensure_same_settings(&reader.header, &Header { shard, ..whole })
            .map_err(|it| Error::Games(reader.path.clone(), GamesError::NotShard(shard, it)))?;
    }

    let (mut draft, mut merged) = (out.draft()?, 0);
    draft.append(whole.encode())?;
    for part in (0..parts).cycle() {
        let Some(game) = readers[part].next() else { break };
        draft.append(game?.encode())?;
        merged += 1;
    }
    for reader in &mut readers {
        let left = reader.try_fold(0, |left, game| game.map(|_| left + 1))?;
        if left > 0 {
            draft.destination().forbid_loss([&reader.path], format_args!("{left} games"))?;
            observer.warn(format_args!(
                "{} has {left} games past the first {merged} of the run, where another shard ends; \
                 they are left out",
                reader.path.display()
            ));
        }
        if reader.end != End::Whole {
            draft.destination().forbid_loss([&reader.path], "its broken end")?;
        }
    }
    let is_sound = readers.into_iter().all(|reader| reader.end != End::Damaged);
    draft.publish()?;
    Ok(is_sound)
}
