//! The files that a match writes. None is changed until all are known to be safe to write.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::args::FileFlags;
use super::journal::{self, Entry, Settings};
use super::record::{GameRecord, Reason};
use crate::cli::shard::Shard;
use crate::formats::ggf::{GgfGame, GgfPlayer};

pub(super) struct Archive {
    settings: Settings,
    out: Option<Output>,
    ggf: Option<Output>,
    log: Option<Output>,
}

impl Archive {
    /// Opens the files, and returns the games that an earlier run finished.
    pub(super) fn open(
        flags: &FileFlags,
        settings: &Settings,
        shard: Shard,
    ) -> anyhow::Result<(Self, Vec<GameRecord>)> {
        let open = |path: &Option<PathBuf>| path.as_deref().map(Output::open).transpose();
        let (out, ggf, log) = (open(&flags.out)?, open(&flags.ggf)?, open(&flags.log)?);
        let mut archive = Self { settings: settings.clone(), out, ggf, log };
        let earlier = if flags.resume {
            archive.resume(shard)?
        } else {
            archive.start_afresh(flags.overwrite)?;
            Vec::new()
        };
        Ok((archive, earlier))
    }

    pub(super) fn take_log(&mut self) -> Option<Output> {
        self.log.take()
    }

    pub(super) fn add(&mut self, game: &GameRecord) -> anyhow::Result<()> {
        if let Some(out) = &mut self.out {
            let entry = Entry { record: game.clone(), settings: self.settings.clone() };
            out.append(entry.to_line().as_bytes())?;
        }
        if let Some(ggf) = &mut self.ggf {
            ggf.append(ggf_line(game)?.as_bytes())?;
        }
        Ok(())
    }

    fn start_afresh(&self, overwrite: bool) -> anyhow::Result<()> {
        let files = [&self.out, &self.ggf, &self.log].into_iter().flatten();
        for file in files.filter(|file| file.length > 0) {
            let path = file.path.display();
            ensure!(
                overwrite,
                "{path} exists: --resume continues a match, --overwrite replaces it"
            );
            file.cut_to(0)?;
        }
        Ok(())
    }

    /// Reads the finished games, and mends what a kill left half written.
    fn resume(&mut self, shard: Shard) -> anyhow::Result<Vec<GameRecord>> {
        let Some(out) = &mut self.out else { return Ok(Vec::new()) };
        let stored = out.read()?;
        let (games, length) = finished_games(&stored, &self.settings, shard)
            .with_context(|| format!("cannot resume {}", out.path.display()))?;
        if let Some(ggf) = &mut self.ggf {
            catch_up(ggf, &games)?;
        }
        if length < stored.len() {
            out.cut_to(length)?;
        } else if stored.last().is_some_and(|&byte| byte != b'\n') {
            out.append(b"\n")?;
        }
        Ok(games)
    }
}

fn finished_games(
    stored: &[u8],
    settings: &Settings,
    shard: Shard,
) -> anyhow::Result<(Vec<GameRecord>, usize)> {
    let (entries, length) = journal::parse(stored)?;
    let (schedule, mut seen) = (settings.schedule(), HashSet::new());
    for Entry { record, settings: theirs } in &entries {
        settings.check_same_match(theirs)?;
        let (number, index) = (record.game, record.index());
        ensure!(index < schedule.len(), "it was made with --games {}", theirs.games);
        ensure!(schedule.fixture(index).is_in(shard), "game {number} is not in shard {shard}");
        ensure!(seen.insert(number), "it holds game {number} twice; --merge keeps one of each");
    }
    Ok((entries.into_iter().map(|entry| entry.record).collect(), length))
}

/// Adds to a GGF file whatever it lacks of `games`.
fn catch_up(ggf: &mut Output, games: &[GameRecord]) -> anyhow::Result<()> {
    let whole = games.iter().map(ggf_line).collect::<anyhow::Result<String>>()?;
    let Some(missing) = whole.as_bytes().strip_prefix(&ggf.read()?[..]) else {
        bail!("{} holds other games than the match being resumed", ggf.path.display());
    };
    ggf.append(missing)
}

fn ggf_line(record: &GameRecord) -> anyhow::Result<String> {
    // GGF marks a loss on time with `t`. Its only other mark for an early end is a resignation's.
    let result = record.forfeit.as_ref().map(|forfeit| {
        let mark = if forfeit.reason == Reason::Time { 't' } else { 'r' };
        format!("{:+}.000:{mark}", record.score)
    });
    let [black, white] =
        [&record.black, &record.white].map(|name| GgfPlayer { name: name.clone(), clock: None });
    Ok(format!("{}\n", GgfGame { game: record.replay()?, black, white, result, notes: Vec::new() }))
}

/// A file that is only added to, and by one match at a time.
pub(super) struct Output {
    path: PathBuf,
    file: File,
    /// When it was opened.
    length: u64,
}

impl Output {
    fn open(path: &Path) -> anyhow::Result<Self> {
        let cannot_open = || format!("cannot open {}", path.display());
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(cannot_open)?;
        // Some network file systems have no locks, and a match must run there too.
        if file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("{} is in use, by another match or for another flag", path.display());
        }
        Ok(Self { path: path.into(), length: file.metadata()?.len(), file })
    }

    /// Nothing is buffered, so a kill loses nothing that was appended.
    pub(super) fn append(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        // A pipe has no end to seek, and needs none.
        let _ = self.file.seek(SeekFrom::End(0));
        let written = self.file.write_all(bytes);
        self.explain("write", written)
    }

    fn read(&self) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.explain("read", (&self.file).take(self.length).read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    fn cut_to(&self, length: usize) -> anyhow::Result<()> {
        self.explain("shorten", self.file.set_len(length as u64))
    }

    fn explain<T>(&self, action: &str, result: io::Result<T>) -> anyhow::Result<T> {
        result.with_context(|| format!("cannot {action} {}", self.path.display()))
    }
}
