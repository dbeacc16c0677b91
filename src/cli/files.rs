//! The one way in which commands write files, so that no failure costs what a file held.
//!
//! A [`Destination`] is written in one go and a [`Journal`] record by record. Either way one
//! command at a time may write a file, and an old file gives way only to a finished one. A device
//! or a pipe, such as `/dev/stdout`, holds nothing to lose and is written directly.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tempfile::{NamedTempFile, TempPath};

use super::output::warn;

/// The flags of a command whose result is a file.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Out {
    /// The file to write
    #[arg(long = "out", value_name = "FILE")]
    pub path: PathBuf,
    /// Replace that file if it exists, once the new one is finished
    #[arg(long)]
    pub overwrite: bool,
}

impl Out {
    pub(crate) fn claim(&self) -> anyhow::Result<Destination> {
        Destination::claim(&self.path, self.overwrite)
    }
}

/// The sole right to write a file. Take it before long work, so that a refusal comes at once.
pub(crate) struct Destination {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that they outlast a replacement.
    path: PathBuf,
    /// None for a device or a pipe.
    locks: Option<Locks>,
}

/// The system releases these when the process ends, however it ends.
struct Locks {
    /// A file beside the real one, which may not exist yet and will be swapped for another.
    _beside: NamedTempFile,
    /// The old file itself, which may have other names.
    _old: Option<File>,
}

impl Destination {
    /// A file that holds anything is refused, unless the user has asked to `overwrite` it.
    pub(crate) fn claim(name: &Path, overwrite: bool) -> anyhow::Result<Self> {
        let found = fs::metadata(name).ok();
        ensure!(
            !found.as_ref().is_some_and(fs::Metadata::is_dir),
            "{} is a folder",
            name.display()
        );
        if found.is_some_and(|found| !found.is_file()) {
            return Ok(Self { name: name.into(), path: name.into(), locks: None });
        }
        let path = fs::canonicalize(name).or_else(|_| path::absolute(name));
        let locked = path.and_then(|path| Ok((Locks::take(&path)?, path)));
        let name = name.to_owned();
        match locked {
            Ok((_, path)) if holds_data(&path) && !overwrite => {
                bail!("{} exists; add --overwrite to replace it", name.display())
            }
            Ok((locks, path)) => Ok(Self { name, path, locks: Some(locks) }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                bail!("{} is in use, by another command or for another flag", name.display())
            }
            Err(error) => Err(error).with_context(|| format!("cannot write {}", name.display())),
        }
    }

    pub(crate) fn write(self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write_with(|file| Ok(file.write_all(bytes.as_ref())?))
    }

    /// For the result of a run that was cut short, which is not worth an old file.
    pub(crate) fn write_if_new(self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        if holds_data(&self.path) {
            warn(format_args!("{} stays as it was", self.name.display()));
            return Ok(());
        }
        self.write(bytes)
    }

    /// Has `fill` write a draft, which takes the file's place once it is whole. So the file may be
    /// one that `fill` reads.
    pub(crate) fn write_with(
        self,
        fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.draft(fill)?.publish()
    }

    /// The first half of [`write_with`](Self::write_with), for files that change together.
    pub(crate) fn draft(
        self,
        fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<Draft> {
        let write = || {
            let (file, path) = self.create_draft()?;
            let mut buffered = BufWriter::new(&file);
            fill(&mut buffered)?;
            buffered.flush()?;
            if path.is_some() {
                file.sync_all()?;
            }
            anyhow::Ok(path)
        };
        let path = write().with_context(|| self.failure())?;
        Ok(Draft { path, destination: self })
    }

    fn create_draft(&self) -> io::Result<(File, Option<TempPath>)> {
        let (Some(_), Some(folder)) = (&self.locks, self.path.parent()) else {
            return Ok((File::create(&self.path)?, None));
        };
        // Made by hand, since an ordinary temporary file is private to its owner.
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new().prefix(".outflank-").make_in(folder, create)?;
        let (file, path) = draft.into_parts();
        Ok((file, Some(path)))
    }

    /// Moves the finished file `new`, which nobody holds open, to this place.
    fn replace_by(&self, new: &Path) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.path) {
            // Not every file system has permissions to carry over.
            let _ = fs::set_permissions(new, old.permissions());
        }
        fs::rename(new, &self.path)
    }

    fn failure(&self) -> String {
        let comfort = if holds_data(&self.path) { ", which stays as it was" } else { "" };
        format!("cannot write {}{comfort}", self.name.display())
    }
}

/// A whole file that has yet to take its place. Dropping it deletes it.
pub(crate) struct Draft {
    /// None if it went straight to a device or a pipe.
    path: Option<TempPath>,
    destination: Destination,
}

impl Draft {
    pub(crate) fn publish(self) -> anyhow::Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        self.destination.replace_by(path).with_context(|| self.destination.failure())
    }
}

impl Locks {
    fn take(path: &Path) -> io::Result<Self> {
        let marker = path.with_added_extension("outflank-lock");
        let beside = locked(File::options().append(true).read(true).create(true).open(&marker)?)?;
        let beside = NamedTempFile::from_parts(beside, TempPath::try_from_path(marker)?);
        // Opening it for writing also refuses a file that is protected, as a rename would not.
        let old = path.exists().then(|| File::options().write(true).open(path)).transpose()?;
        // A lock on Windows would shut out readers too.
        let old = old.filter(|_| cfg!(unix)).map(locked).transpose()?;
        Ok(Self { _beside: beside, _old: old })
    }
}

fn locked(file: File) -> io::Result<File> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        // Some network file systems have no locks, and commands must run there too.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// A file that grows by whole records, so that a later run can go on with it.
///
/// Nothing changes on the disk before the first record. A journal that is to replace an old file
/// grows as `NAME.unfinished` until it is [finished](Self::finish).
pub(crate) struct Journal {
    file: Option<File>,
    /// Of the whole records.
    length: u64,
    is_replacement: bool,
    destination: Destination,
}

impl Journal {
    const UNFINISHED: &str = "unfinished";

    pub(crate) fn start(name: &Path, overwrite: bool) -> anyhow::Result<Self> {
        let mut journal = Self::claim(name)?;
        let paths = [journal.destination.path.clone(), journal.unfinished()];
        if let Some(old) = paths.iter().position(|path| holds_data(path)) {
            let name = if old == 0 { name } else { &paths[old] }.display();
            ensure!(overwrite, "{name} exists: --resume continues it, --overwrite replaces it");
            journal.is_replacement = true;
        }
        Ok(journal)
    }

    /// Goes on with an unfinished replacement that `examine` accepts, or else with the file itself.
    ///
    /// `examine` returns what it found in a file, and the length of the part to keep. It is not
    /// asked about a file that is missing or empty.
    pub(crate) fn resume<T: Default>(
        name: &Path,
        examine: impl Fn(&Path) -> anyhow::Result<(T, u64)>,
    ) -> anyhow::Result<(Self, T)> {
        let journal = Self::claim(name)?;
        let examine = |path: &Path| holds_data(path).then(|| examine(path)).transpose();
        if let Ok(Some((found, length @ 1..))) = examine(&journal.unfinished()) {
            return Ok((Self { length, is_replacement: true, ..journal }, found));
        }
        let examined = examine(name).with_context(|| format!("cannot resume {}", name.display()));
        let (found, length) = examined?.unwrap_or_default();
        Ok((Self { length, ..journal }, found))
    }

    fn claim(name: &Path) -> anyhow::Result<Self> {
        let destination = Destination::claim(name, true)?;
        Ok(Self { file: None, length: 0, is_replacement: false, destination })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Nothing is buffered, so a kill loses no earlier record. One that fails is taken back.
    pub(crate) fn append(&mut self, record: &[u8]) -> anyhow::Result<()> {
        let written = self.open().and_then(|mut file| file.write_all(record));
        match written {
            Ok(()) => self.length += record.len() as u64,
            // If this fails too, the next run cuts the fragment off.
            Err(_) => drop(self.file.take_if(|file| file.set_len(self.length).is_ok())),
        }
        written.with_context(|| format!("cannot write {}", self.name().display()))
    }

    /// What the user should know of a replacement that is left unfinished.
    pub(crate) fn whereabouts(&self) -> Option<String> {
        let (old, new) = (self.destination.name.display(), self.name());
        let rest = if self.is_empty() { String::new() } else { format!("; see {}", new.display()) };
        self.is_replacement.then(|| format!("{old} stays as it was{rest}"))
    }

    pub(crate) fn finish(mut self) -> anyhow::Result<()> {
        let mut close = || {
            self.open()?;
            let Some(file) = self.file.take().filter(|_| self.is_replacement) else {
                return Ok(());
            };
            file.sync_all()?;
            drop(file);
            self.destination.replace_by(&self.unfinished())
        };
        close().with_context(|| self.destination.failure())
    }

    /// Where the records go.
    fn name(&self) -> PathBuf {
        if self.is_replacement { self.unfinished() } else { self.destination.name.clone() }
    }

    fn unfinished(&self) -> PathBuf {
        self.destination.path.with_added_extension(Self::UNFINISHED)
    }

    fn open(&mut self) -> io::Result<&File> {
        if let Some(ref file) = self.file {
            return Ok(file);
        }
        // Windows does not let a handle that was opened to append shorten its file.
        let mut file =
            File::options().write(true).create(true).truncate(false).open(self.name())?;
        if self.destination.locks.is_some() {
            file.set_len(self.length)?;
            file.seek(SeekFrom::End(0))?;
        }
        Ok(self.file.insert(file))
    }
}

fn holds_data(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0)
}
