//! The files that a match writes. None is changed until all are known to be safe to write.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::{MatchError, ensure};
use super::format::{MatchSettings, StoredGame, StoredMatch, version_warning};
use super::game::PlayedGame;
use crate::formats::{Format, Record};
use crate::shard::Shard;
use crate::storage::{self, Journal};

/// Where a match is kept. By default it is not.
#[derive(Clone, Debug, Default)]
pub struct MatchFiles {
    /// For a line of JSON a game, from which the match can be resumed or merged.
    pub out: Option<PathBuf>,
    /// For the games in GGF.
    pub ggf: Option<PathBuf>,
    /// For the games in PGN.
    pub pgn: Option<PathBuf>,
    /// For a [web page](super::ReportPage), which replaces an old one unasked.
    pub report: Option<PathBuf>,
    /// For every line sent to and from the engines.
    pub log: Option<PathBuf>,
    /// Whether to go on with the match in `out`.
    pub resume: bool,
    /// Whether to replace files that exist, once the match is finished.
    pub overwrite: bool,
    /// Files that none of these may be, beside the engines' own: the list of openings, say.
    pub inputs: Vec<PathBuf>,
}

/// The files of a match that is being played.
pub(super) struct Journals {
    out: Option<Journal>,
    records: Vec<(Format, Journal)>,
    pub log: Option<Journal>,
    settings: MatchSettings,
}

impl MatchFiles {
    /// The files for other programs.
    pub(super) fn records(&self) -> impl Iterator<Item = (Format, &Path)> {
        let asked = [(Format::Ggf, &self.ggf), (Format::Pgn, &self.pgn)];
        asked.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    pub(super) fn open_log(&self) -> Result<Option<Journal>, MatchError> {
        let whole = |path: &Path| Ok(((), fs::metadata(path).map_err(|it| it.to_string())?.len()));
        Ok(self.open(self.log.as_deref(), whole)?.0)
    }

    /// The journal for `path`, with what `examine` finds in it if the match is resumed.
    pub(super) fn open<T: Default>(
        &self,
        path: Option<&Path>,
        examine: impl Fn(&Path) -> Result<(T, u64), String>,
    ) -> Result<(Option<Journal>, T), MatchError> {
        let (journal, found) = match path {
            None => return Ok(Default::default()),
            Some(path) if self.resume && self.out.is_some() => Journal::resume(path, examine)?,
            Some(path) => (Journal::start(path, self.overwrite)?, T::default()),
        };
        Ok((Some(journal.apart_from(&self.inputs)?), found))
    }
}

impl Journals {
    /// Opens the files, mends what a kill left half written, and returns the finished games.
    pub(super) fn open(
        files: &MatchFiles,
        settings: &MatchSettings,
        shard: Shard,
        mut warn: impl FnMut(&str),
    ) -> Result<(Self, Vec<PlayedGame>), MatchError> {
        let (mut out, stored) =
            files.open(files.out.as_deref(), |path| resumable(path, settings, shard))?;
        let all = stored.games.iter().map(|game| &game.settings).chain([settings]);
        version_warning(&Vec::from_iter(all)).inspect(|text| warn(text));
        let games = Vec::from_iter(stored.games.into_iter().map(|game| game.played));
        let (mut records, mut held) = (Vec::new(), Vec::new());
        for (format, path) in files.records() {
            let (file, count) = files.open(Some(path), |path| games_in(path, format, &games))?;
            records.extend(file.map(|file| (format, file)));
            held.push(count);
        }
        let log = files.open_log()?;

        let all = out.iter().chain(records.iter().map(|(_, file)| file)).chain(&log);
        all.filter_map(Journal::notice).for_each(|it| warn(&it));
        if stored.lacks_line_end {
            append(&mut out, || "\n".into())?;
        }
        for ((format, file), held) in records.iter_mut().zip(held) {
            games[held..].iter().try_for_each(|game| file.append(game.text(*format).as_bytes()))?;
        }
        Ok((Self { out, records, log, settings: settings.clone() }, games))
    }

    pub(super) fn add(&mut self, game: &PlayedGame) -> Result<(), MatchError> {
        let (played, settings) = (game.clone(), self.settings.clone());
        let stored = StoredGame { played, settings, others: Default::default() };
        let add_record =
            |(format, file): &mut (_, Journal)| file.append(game.text(*format).as_bytes());
        append(&mut self.out, || stored.line())
            .and_then(|()| self.records.iter_mut().try_for_each(add_record))
            .map_err(|cause| MatchError::Dropped(game.game, cause))
    }

    pub(super) fn log(&mut self, entry: String) -> Result<(), MatchError> {
        Ok(append(&mut self.log, || entry)?)
    }

    pub(super) fn close(self, complete: bool, warn: impl FnMut(&str)) -> Result<(), MatchError> {
        let records = self.records.into_iter().map(|(_, file)| file);
        close(self.out.into_iter().chain(records).chain(self.log), complete, warn)
    }
}

/// Old files give way only if the run is `complete`.
pub(super) fn close(
    mut journals: impl Iterator<Item = Journal>,
    complete: bool,
    mut warn: impl FnMut(&str),
) -> Result<(), MatchError> {
    if complete {
        return Ok(journals.try_for_each(Journal::finish)?);
    }
    journals.filter_map(|journal| journal.whereabouts()).for_each(|text| warn(&text));
    Ok(())
}

pub(super) fn append(
    file: &mut Option<Journal>,
    text: impl FnOnce() -> String,
) -> Result<(), storage::Error> {
    file.as_mut().map_or(Ok(()), |file| file.append(text().as_bytes()))
}

fn resumable(
    path: &Path,
    ours: &MatchSettings,
    shard: Shard,
) -> Result<(StoredMatch, u64), String> {
    let (stored, schedule, mut seen) = (StoredMatch::read(path)?, ours.schedule(), HashSet::new());
    for StoredGame { played, settings, .. } in &stored.games {
        ours.check_same_match(settings)?;
        let (number, index) = (played.game, played.index());
        ensure!(index < schedule.len(), "it was made with --games {}", settings.games);
        ensure!(schedule.game(index).is_in(shard), "game {number} is not in shard {shard}");
        ensure!(seen.insert(number), "it holds game {number} twice; --merge keeps one of each");
    }
    let length = stored.length;
    Ok((stored, length))
}

/// How many of `games` a GGF or PGN file holds, and the length of their text.
fn games_in(path: &Path, format: Format, games: &[PlayedGame]) -> Result<(usize, u64), String> {
    const FOREIGN: &str = "it holds other games than the match being resumed";
    // In PGN an empty line ends the tags, and another the moves.
    let (start, parts) = if format == Format::Pgn { ("[Event ", 2) } else { ("(;GM[Othello]", 1) };
    let end = format.terminator().as_bytes();
    let (bytes, mut count, mut length) = (fs::read(path).map_err(|cause| cause.to_string())?, 0, 0);
    while let rest @ [_, ..] = &bytes[length..] {
        let game = games.get(count).ok_or(FOREIGN)?;
        let mut ends = (end.len()..=rest.len()).filter(|&at| rest[..at].ends_with(end));
        let Some(whole) = ends.nth(parts - 1) else {
            ensure!(rest.iter().zip(start.as_bytes()).all(|(a, b)| a == b), "{FOREIGN}");
            break;
        };
        // Another version may have written other tags, so only the moves are compared.
        let read = String::from_utf8_lossy(&rest[..whole]).parse::<Record>();
        ensure!(read.is_ok_and(|read| read.game.to_string() == game.moves), "{FOREIGN}");
        (count, length) = (count + 1, length + whole);
    }
    Ok((count, length as u64))
}
