//! A file that is written in one go.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use tempfile::{NamedTempFile, TempPath};

use super::Error;

/// The sole right to write a file. Take it before long work, so that a refusal comes at once.
#[derive(Debug)]
pub struct Destination {
    name: PathBuf,
    /// With links followed, so that they outlast a replacement.
    pub(super) path: PathBuf,
    /// None for a device or a pipe.
    locks: Option<Locks>,
}

impl Destination {
    /// Locks the file. One that holds anything is refused, unless the caller may `overwrite` it.
    pub fn claim(name: &Path, overwrite: bool) -> Result<Self, Error> {
        match fs::metadata(name) {
            Ok(found) if found.is_dir() => return Err(Error::IsFolder(name.into())),
            Ok(found) if !found.is_file() => {
                return Ok(Self { name: name.into(), path: name.into(), locks: None });
            }
            _ => {}
        }
        let locked = resolve(name).and_then(|path| Ok((Locks::take(&path)?, path)));
        let name = name.to_owned();
        match locked {
            Ok((_, path)) if holds_data(&path) && !overwrite => Err(Error::Exists(name)),
            Ok((locks, path)) => Ok(Self { name, path, locks: Some(locks) }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(Error::InUse(name)),
            Err(source) => Err(Error::Write { path: name, is_kept: false, source }),
        }
    }

    /// The name as it was given.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether there is an old file with something in it.
    pub fn holds_data(&self) -> bool {
        holds_data(&self.path)
    }

    /// Whether the old file is one of `inputs`: under any name or link, inside a folder, or as the
    /// standard input, which is called `-`. Words that name no file are passed over.
    pub fn is_among(&self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> bool {
        inputs.into_iter().any(|input| is_read_through(&self.path, input.as_ref()))
    }

    /// Refuses a file that [is among](Self::is_among) the `inputs`, for a result of another kind.
    pub fn apart_from(self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        if self.is_among(inputs) { Err(Error::IsInput(self.name)) } else { Ok(self) }
    }

    /// The same for a result that could take its input's place. Call it on finding that the result
    /// lacks something, with that `loss` in words: "5 of its 6 games".
    pub fn forbid_loss(
        &self,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
        loss: impl Display,
    ) -> Result<(), Error> {
        if self.is_among(inputs) {
            return Err(Error::WouldLose { path: self.name.clone(), loss: loss.to_string() });
        }
        Ok(())
    }

    /// Replaces the file by `bytes`, wholly or not at all.
    pub fn write(self, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let mut draft = self.draft()?;
        draft.append(bytes)?;
        draft.publish()
    }

    /// Begins the new file beside the old one, which can be read until that is published.
    pub fn draft(self) -> Result<Draft, Error> {
        let file = if self.is_stream() {
            File::create(&self.path).map(Sink::Stream)
        } else {
            AtomicWriteFile::open(&self.path).map(Sink::Replacement)
        };
        let file = BufWriter::new(file.map_err(|source| self.failure(source))?);
        Ok(Draft { file, destination: self })
    }

    /// Whether it is a device or a pipe.
    pub(super) fn is_stream(&self) -> bool {
        self.locks.is_none()
    }

    pub(super) fn failure(&self, source: io::Error) -> Error {
        Error::Write { path: self.name.clone(), is_kept: self.holds_data(), source }
    }
}

/// A file that has yet to take its place. Dropping it deletes it.
///
/// Its errors as a [`Write`] name the file, as those of its own methods do.
#[derive(Debug)]
pub struct Draft {
    file: BufWriter<Sink>,
    destination: Destination,
}

impl Draft {
    /// The file that it is to replace.
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// Adds `bytes`.
    pub fn append(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.file.write_all(bytes.as_ref()).map_err(|source| self.destination.failure(source))
    }

    /// Puts it all on the disk. Of files that change together, sync each before publishing any.
    pub fn sync(&mut self) -> Result<(), Error> {
        let synced = self.file.flush().and_then(|()| match self.file.get_ref() {
            Sink::Replacement(file) => file.sync_all(),
            Sink::Stream(_) => Ok(()),
        });
        synced.map_err(|source| self.destination.failure(source))
    }

    /// Has it take the old file's place, with that file's permissions.
    pub fn publish(mut self) -> Result<(), Error> {
        self.sync()?;
        let (Sink::Replacement(file), _) = self.file.into_parts() else { return Ok(()) };
        file.commit().map_err(|source| self.destination.failure(source))
    }

    fn named(&self, source: io::Error) -> io::Error {
        io::Error::new(source.kind(), self.destination.failure(source))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|source| self.named(source))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|source| self.named(source))
    }
}

#[derive(Debug)]
enum Sink {
    Replacement(AtomicWriteFile),
    Stream(File),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Replacement(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    /// A file has no buffer.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The system releases these when the process ends, however it ends.
#[derive(Debug)]
struct Locks {
    /// A file beside the real one, which may not exist yet and will be swapped for another.
    _beside: NamedTempFile,
    /// The old file itself, which may have other names.
    _old: Option<File>,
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

/// Follows links, also one to a file that does not exist yet.
fn resolve(name: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(name), fs::read_link(name)) {
        (Ok(path), _) => Ok(path),
        (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            resolve(&name.with_file_name(target))
        }
        (Err(error), Ok(_)) => Err(error),
        (Err(_), Err(_)) => path::absolute(name),
    }
}

pub(super) fn holds_data(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// For a run that writes to standard output while it reads `inputs`. Refuses if that is a file
/// among them: the run would write over what it has yet to read, or read what it writes for ever.
pub fn ensure_stdout_apart_from(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Error> {
    let Some(path) = fs::canonicalize("/dev/stdout").ok().filter(|it| it.is_file()) else {
        return Ok(());
    };
    let is_read = inputs.into_iter().any(|input| covers(input.as_ref(), &path));
    if is_read { Err(Error::IsInput(path)) } else { Ok(()) }
}

/// Whether whoever reads `input` reads data of the file at the resolved `path`.
pub(super) fn is_read_through(path: &Path, input: &Path) -> bool {
    holds_data(path) && covers(input, path)
}

/// Whether `input` is the file at the resolved `path`, or a folder that it is in.
fn covers(input: &Path, path: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    let is_inside = fs::canonicalize(input).is_ok_and(|input| path.starts_with(input));
    is_inside || have_one_inode(path, input)
}

#[cfg(unix)]
fn have_one_inode(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |path| fs::metadata(path).map(|found| (found.dev(), found.ino())).ok();
    inode(one) == inode(other)
}

/// A hard link goes unnoticed, but a replacement leaves the data under the other name.
#[cfg(not(unix))]
fn have_one_inode(_: &Path, _: &Path) -> bool {
    false
}
