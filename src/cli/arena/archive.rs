//! The files that a match writes. None is changed until all are known to be safe to write.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::args::FileFlags;
use super::journal::{self, Entry, Settings};
use super::record::PlayedGame;
use crate::Shard;
use crate::cli::output::warn;
use crate::storage::{Destination, Draft, Journal};

/// The files of a match that is being played.
pub(super) struct Archive {
    settings: Settings,
    out: Option<Journal>,
    ggf: Option<Journal>,
    /// The venue has it during play.
    pub log: Option<Journal>,
}

/// What an earlier run left in the `--out` file.
#[derive(Default)]
struct Stored {
    games: Vec<PlayedGame>,
    lacks_line_end: bool,
}

impl Archive {
    /// Opens the files, and returns the games that an earlier run finished.
    pub(super) fn open(
        flags: &FileFlags,
        settings: &Settings,
        shard: Shard,
    ) -> anyhow::Result<(Self, Vec<PlayedGame>)> {
        if let Some(out) = flags.out.as_ref().filter(|_| flags.resume) {
            return Self::resume(out, flags, settings, shard);
        }
        let start = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Journal::start(path, flags.overwrite)).transpose()
        };
        let (out, ggf, log) = (start(&flags.out)?, start(&flags.ggf)?, start(&flags.log)?);
        [&out, &ggf, &log].into_iter().flatten().filter_map(Journal::notice).for_each(warn);
        Ok((Self { settings: settings.clone(), out, ggf, log }, Vec::new()))
    }

    /// Reads the finished games, and mends what a kill left half written.
    fn resume(
        out: &Path,
        flags: &FileFlags,
        settings: &Settings,
        shard: Shard,
    ) -> anyhow::Result<(Self, Vec<PlayedGame>)> {
        let (mut out, Stored { games, lacks_line_end }) =
            Journal::resume(out, |path| stored_games(path, settings, shard))?;
        let resume_ggf = |path| Journal::resume(path, |path| games_in_ggf(path, &games));
        let mut ggf = flags.ggf.as_deref().map(resume_ggf).transpose()?;
        let resume_log =
            |path| Journal::resume(path, |path| anyhow::Ok(((), fs::metadata(path)?.len())));
        let log = flags.log.as_deref().map(resume_log).transpose()?.map(|(log, ())| log);

        if lacks_line_end {
            out.append(b"\n")?;
        }
        if let Some((ggf, held)) = &mut ggf {
            games[*held..]
                .iter()
                .try_for_each(|game| anyhow::Ok(ggf.append(game.ggf_line()?.as_bytes())?))?;
        }
        let (out, ggf) = (Some(out), ggf.map(|(ggf, _)| ggf));
        [&out, &ggf, &log].into_iter().flatten().filter_map(Journal::notice).for_each(warn);
        Ok((Self { settings: settings.clone(), out, ggf, log }, games))
    }

    pub(super) fn add(&mut self, game: &PlayedGame) -> anyhow::Result<()> {
        let dropped =
            |flag| format!("game {} and all later ones are dropped from {flag}", game.game);
        if let Some(out) = &mut self.out {
            let line = Entry::line(game, &self.settings)?;
            out.append(line.as_bytes()).with_context(|| dropped("--out"))?;
        }
        if let Some(ggf) = &mut self.ggf {
            ggf.append(game.ggf_line()?.as_bytes()).with_context(|| dropped("--ggf"))?;
        }
        Ok(())
    }

    /// Old files give way only if the match `is_complete`.
    pub(super) fn close(self, is_complete: bool) -> anyhow::Result<()> {
        let mut journals = [self.out, self.ggf, self.log].into_iter().flatten();
        if is_complete {
            return Ok(journals.try_for_each(Journal::finish)?);
        }
        journals.filter_map(|journal| journal.whereabouts()).for_each(warn);
        Ok(())
    }
}

fn stored_games(path: &Path, settings: &Settings, shard: Shard) -> anyhow::Result<(Stored, u64)> {
    let bytes = fs::read(path)?;
    let (entries, length) = journal::parse(&bytes)?;
    let (schedule, mut seen) = (settings.schedule(), HashSet::new());
    for Entry { record, settings: theirs } in &entries {
        settings.check_same_match(theirs)?;
        let (number, index) = (record.game, record.index());
        ensure!(index < schedule.len(), "it was made with --games {}", theirs.games);
        ensure!(schedule.fixture(index).is_in(shard), "game {number} is not in shard {shard}");
        ensure!(seen.insert(number), "it holds game {number} twice; --merge keeps one of each");
    }
    journal::warn_of_versions(entries.iter().map(|entry| &entry.settings).chain([settings]));
    let games = entries.into_iter().map(|entry| entry.record).collect();
    let lacks_line_end = bytes[..length].last().is_some_and(|&byte| byte != b'\n');
    Ok((Stored { games, lacks_line_end }, length as u64))
}

/// How many of `games` a GGF file holds, and the length of their lines.
fn games_in_ggf(path: &Path, games: &[PlayedGame]) -> anyhow::Result<(usize, u64)> {
    const FOREIGN: &str = "it holds other games than the match being resumed";
    let (mut count, mut length) = (0, 0);
    for line in fs::read(path)?.split_inclusive(|&byte| byte == b'\n') {
        let game = games.get(count).context(FOREIGN)?;
        if line.ends_with(b"\n") {
            ensure!(game.is_in_ggf(&String::from_utf8_lossy(line)), FOREIGN);
            (count, length) = (count + 1, length + line.len() as u64);
        } else {
            ensure!(game.ggf_line()?.as_bytes().starts_with(line), FOREIGN);
        }
    }
    Ok((count, length))
}

/// The files that `--merge` writes, which may be among those that it reads.
pub(super) struct MergedFiles {
    out: Option<Destination>,
    ggf: Option<Destination>,
}

impl MergedFiles {
    pub(super) fn claim(flags: &FileFlags) -> anyhow::Result<Self> {
        let claim = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Destination::claim(path, flags.overwrite)).transpose()
        };
        Ok(Self { out: claim(&flags.out)?, ggf: claim(&flags.ggf)? })
    }

    pub(super) fn write(self, settings: &Settings, games: &[PlayedGame]) -> anyhow::Result<()> {
        let draft = |file: Option<Destination>, line: &dyn Fn(_) -> anyhow::Result<String>| {
            let Some(mut draft) = file.map(Destination::draft).transpose()? else {
                return Ok(None);
            };
            for game in games {
                draft.append(line(game)?)?;
            }
            draft.sync()?;
            anyhow::Ok(Some(draft))
        };
        let out = draft(self.out, &|game| Entry::line(game, settings))?;
        let ggf = draft(self.ggf, &PlayedGame::ggf_line)?;
        Ok(out.into_iter().chain(ggf).try_for_each(Draft::publish)?)
    }
}
