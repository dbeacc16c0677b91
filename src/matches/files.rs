//! The files that a match writes. None is changed until all are known to be safe to write.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::error::{MatchError, ensure};
use super::format::{MatchSettings, StoredGame, StoredMatch, version_warning};
use super::game::PlayedGame;
use crate::formats::Record;
use crate::shard::Shard;
use crate::storage::{Destination, Draft, Journal};

/// Where a match is kept. By default it is not.
#[derive(Clone, Debug, Default)]
pub struct MatchFiles {
    /// For a line of JSON a game, from which the match can be resumed or merged.
    pub out: Option<PathBuf>,
    /// For the games in GGF.
    pub ggf: Option<PathBuf>,
    /// For every line sent to and from the engines.
    pub log: Option<PathBuf>,
    /// Whether to go on with the match in `out`.
    pub resume: bool,
    /// Whether to replace files that exist, once the match is finished.
    pub overwrite: bool,
    /// Files that none of these may be, such as the list of openings. The engines' own need no mention.
    pub inputs: Vec<PathBuf>,
}

/// The files of a match that is being played.
pub(super) struct Journals {
    out: Option<Journal>,
    ggf: Option<Journal>,
    pub log: Option<Journal>,
}

impl Journals {
    /// Opens the files, and returns the games that an earlier run finished.
    pub(super) fn open(
        files: &MatchFiles,
        settings: &MatchSettings,
        shard: Shard,
        mut warn: impl FnMut(&str),
    ) -> Result<(Self, Vec<PlayedGame>), MatchError> {
        let (journals, games) = if let Some(out) = files.out.as_ref().filter(|_| files.resume) {
            let (out, stored) = Journal::resume(out, |path| resumable(path, settings, shard))?;
            let all = stored.games.iter().map(|game| &game.settings).chain([settings]);
            version_warning(&Vec::from_iter(all)).inspect(|text| warn(text));
            Self::resume(out, stored, files)?
        } else {
            let start = |path: &Option<PathBuf>| {
                path.as_deref()
                    .map(|path| Journal::start(path, files.overwrite)?.apart_from(&files.inputs))
                    .transpose()
            };
            (
                Self { out: start(&files.out)?, ggf: start(&files.ggf)?, log: start(&files.log)? },
                vec![],
            )
        };
        let all = [&journals.out, &journals.ggf, &journals.log].into_iter().flatten();
        all.filter_map(Journal::notice).for_each(|text| warn(&text));
        Ok((journals, games))
    }

    /// Mends what a kill left half written.
    fn resume(
        mut out: Journal,
        stored: StoredMatch,
        files: &MatchFiles,
    ) -> Result<(Self, Vec<PlayedGame>), MatchError> {
        let games: Vec<_> = stored.games.into_iter().map(|game| game.played).collect();
        let resume_ggf = |path| Journal::resume(path, |path| games_in_ggf(path, &games));
        let mut ggf = files.ggf.as_deref().map(resume_ggf).transpose()?;
        let resume_log = |path| {
            Journal::resume(path, |path| fs::metadata(path).map(|it| ((), it.len())))?
                .0
                .apart_from(&files.inputs)
        };
        let log = files.log.as_deref().map(resume_log).transpose()?;

        if stored.lacks_line_end {
            out.append(b"\n")?;
        }
        if let Some((ggf, held)) = &mut ggf {
            games[*held..].iter().try_for_each(|game| ggf.append(game.ggf_line().as_bytes()))?;
        }
        Ok((Self { out: Some(out), ggf: ggf.map(|(ggf, _)| ggf), log }, games))
    }

    pub(super) fn add(
        &mut self,
        game: &PlayedGame,
        settings: &MatchSettings,
    ) -> Result<(), MatchError> {
        let dropped = |cause| MatchError::Dropped(game.game, cause);
        if let Some(out) = &mut self.out {
            let stored = StoredGame {
                played: game.clone(),
                settings: settings.clone(),
                others: Default::default(),
            };
            out.append(stored.line().as_bytes()).map_err(dropped)?;
        }
        self.ggf
            .iter_mut()
            .try_for_each(|ggf| ggf.append(game.ggf_line().as_bytes()).map_err(dropped))
    }

    pub(super) fn log(&mut self, entry: &str) -> Result<(), MatchError> {
        Ok(self.log.iter_mut().try_for_each(|log| log.append(entry.as_bytes()))?)
    }

    /// Old files give way only if the match `is_complete`.
    pub(super) fn close(
        self,
        is_complete: bool,
        mut warn: impl FnMut(&str),
    ) -> Result<(), MatchError> {
        let mut journals = [self.out, self.ggf, self.log].into_iter().flatten();
        if is_complete {
            return Ok(journals.try_for_each(Journal::finish)?);
        }
        journals.filter_map(|journal| journal.whereabouts()).for_each(|text| warn(&text));
        Ok(())
    }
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

/// How many of `games` a GGF file holds, and the length of their lines.
fn games_in_ggf(path: &Path, games: &[PlayedGame]) -> Result<(usize, u64), String> {
    const FOREIGN: &str = "it holds other games than the match being resumed";
    let (bytes, mut count, mut length) = (fs::read(path).map_err(|cause| cause.to_string())?, 0, 0);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let game = games.get(count).ok_or(FOREIGN)?;
        if line.ends_with(b"\n") {
            // Another version may have written other tags, so only the moves are compared.
            let read = String::from_utf8_lossy(line).parse::<Record>();
            ensure!(read.is_ok_and(|read| read.game.to_string() == game.moves), "{FOREIGN}");
            (count, length) = (count + 1, length + line.len() as u64);
        } else {
            ensure!(line.iter().zip(b"(;GM[Othello]").all(|(a, b)| a == b), "{FOREIGN}");
        }
    }
    Ok((count, length))
}

/// Writes the games of several files of one match to `files`, whose `out` may be among them: each game
/// once, in the order of the schedule.
pub(super) fn merge(
    paths: &[PathBuf],
    files: &MatchFiles,
    mut warn: impl FnMut(&str),
) -> Result<(MatchSettings, Vec<PlayedGame>), MatchError> {
    let claim = |path: &PathBuf| Destination::claim(path, files.overwrite);
    let mut out = files.out.as_ref().map(|path| claim(path)?.draft()).transpose()?;
    let mut ggf =
        files.ggf.as_ref().map(|path| claim(path)?.apart_from(paths)?.draft()).transpose()?;
    let mut merger = Merger::default();
    for path in paths {
        let unreadable = |cause| MatchError::Read(path.clone(), cause);
        let stored = StoredMatch::read(path).map_err(unreadable)?;
        if stored.is_cut_short {
            out.iter().try_for_each(|out| {
                out.destination().forbid_loss([path], "its last game, which is cut short")
            })?;
            warn(&format!("{}: its last game is cut short, and is dropped", path.display()));
        }
        stored.games.into_iter().try_for_each(|game| merger.add(game)).map_err(unreadable)?;
    }
    version_warning(&Vec::from_iter(&merger.settings)).inspect(|text| warn(text));
    // Releases 1 and 2 both call themselves 0.1.0.
    if paths.len() > 1
        && !merger.settings.is_empty()
        && merger.settings.iter().all(|it| it.program == "0.1.0")
    {
        warn(
            "files of version 0.1.0 do not say which release or embedded weights played; check that they are the same",
        );
    }
    let Some(longest) = merger.settings.into_iter().max_by_key(|settings| settings.games) else {
        return Err(MatchError::Read(
            paths.first().cloned().unwrap_or_default(),
            "the files hold no game".into(),
        ));
    };

    for game in merger.games.values_mut() {
        game.settings.games = longest.games;
        out.iter_mut().try_for_each(|out| out.append(game.line()))?;
        ggf.iter_mut().try_for_each(|ggf| ggf.append(game.played.ggf_line()))?;
    }
    out.iter_mut().chain(&mut ggf).try_for_each(Draft::sync)?;
    out.into_iter().chain(ggf).try_for_each(Draft::publish)?;
    Ok((longest, merger.games.into_values().map(|game| game.played).collect()))
}

#[derive(Default)]
struct Merger {
    /// Each form of them that was met.
    settings: Vec<MatchSettings>,
    games: BTreeMap<u64, StoredGame>,
}

impl Merger {
    fn add(&mut self, stored: StoredGame) -> Result<(), String> {
        if !self.settings.contains(&stored.settings) {
            self.settings
                .iter()
                .try_for_each(|earlier| earlier.check_same_match(&stored.settings))?;
            self.settings.push(stored.settings.clone());
        }
        let (number, course) =
            (stored.played.game, (stored.played.moves.clone(), stored.played.score));
        let kept = &self.games.entry(number).or_insert(stored).played;
        ensure!(
            (kept.moves.clone(), kept.score) == course,
            "game {number} was played twice, with different moves"
        );
        Ok(())
    }
}
