//! A file that a long run writes as it goes, so that a later run can continue it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::destination::{holds_data, is_read_through};
use super::origin::{Origin, write_whole};
use super::{Destination, Error};

/// The file of a run that can be resumed. It grows by [records](Self::append), or by
/// [checkpoints](Self::checkpoint) of the whole; a run uses one of the two.
///
/// Nothing changes on the disk before the first of them. What is to replace an old file grows as
/// `NAME.unfinished` until it is [finished](Self::finish), and replaces only the very contents that
/// it was begun to replace.
#[derive(Debug)]
pub struct Journal {
    file: Option<File>,
    /// Of the whole records.
    length: u64,
    /// None while the records go to the file itself.
    replacement: Option<Replacement>,
    destination: Destination,
}

#[derive(Debug)]
struct Replacement {
    origin: Origin,
    precaution: Option<Precaution>,
    has_begun: bool,
}

/// Where a file is kept that the user may not have meant to give up.
#[derive(Debug)]
enum Precaution {
    /// A new run has met an unfinished one that was not made for this file.
    KeepUnfinished(PathBuf),
    /// The unfinished run has no note of its origin. Only the files' times speak for it.
    KeepOld(PathBuf),
}

impl Journal {
    /// Begins anew. What an earlier run left is refused, unless the caller may `overwrite` it.
    pub fn start(name: &Path, overwrite: bool) -> Result<Self, Error> {
        let mut journal = Self::claim(name)?;
        let (unfinished, has_old) = (journal.unfinished(), journal.destination.holds_data());
        if !has_old && !holds_data(&unfinished) {
            return Ok(journal);
        }
        if !overwrite {
            return Err(Error::Resumable(if has_old { name.into() } else { unfinished }));
        }
        let origin = journal.origin()?;
        let is_stale = holds_data(&unfinished) && Origin::noted_for(&unfinished) != Some(origin);
        let precaution = is_stale.then(|| Precaution::KeepUnfinished(free_name(&unfinished)));
        journal.replacement = Some(Replacement { origin, precaution, has_begun: false });
        Ok(journal)
    }

    /// Continues the unfinished replacement if there is one, and else the file itself.
    ///
    /// `examine` returns what it found in a file, and the length of the part to keep. It refuses
    /// one that was made with [other settings](super::ensure_same_settings). It is not asked about
    /// a file that is missing or empty.
    pub fn resume<T: Default, E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        name: &Path,
        examine: impl Fn(&Path) -> Result<(T, u64), E>,
    ) -> Result<(Self, T), Error> {
        let mut journal = Self::claim(name)?;
        let examine = |path: &Path| {
            let examined = holds_data(path).then(|| examine(path)).transpose();
            let refusal = |source: E| Error::Resume { path: path.into(), source: source.into() };
            examined.map(Option::unwrap_or_default).map_err(refusal)
        };
        let (found, length) = match examine(&journal.unfinished()) {
            Ok((_, 0)) => examine(name)?,
            unfinished => {
                journal.replacement = Some(journal.earlier_replacement()?);
                unfinished?
            }
        };
        Ok((Self { length, ..journal }, found))
    }

    fn claim(name: &Path) -> Result<Self, Error> {
        let destination = Destination::claim(name, true)?;
        Ok(Self { file: None, length: 0, replacement: None, destination })
    }

    fn earlier_replacement(&self) -> Result<Replacement, Error> {
        let (path, unfinished, origin) =
            (&self.destination.path, self.unfinished(), self.origin()?);
        let modified = |path| fs::metadata(path).and_then(|found| found.modified()).ok();
        let precaution = match Origin::noted_for(&unfinished) {
            _ if !holds_data(path) => None,
            Some(noted) if noted == origin => None,
            None if modified(path) <= modified(&unfinished) => {
                Some(Precaution::KeepOld(free_name(&path.with_added_extension("old"))))
            }
            _ => return Err(self.stale()),
        };
        Ok(Replacement { origin, precaution, has_begun: false })
    }

    /// As [`Destination::apart_from`], for the unfinished replacement too.
    pub fn apart_from(self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let (path, unfinished) = (&self.destination.path, self.unfinished());
        for input in inputs {
            for (path, name) in [(path, self.destination.name()), (&unfinished, &unfinished)] {
                if is_read_through(path, input.as_ref()) {
                    return Err(Error::IsInput(name.into()));
                }
            }
        }
        Ok(self)
    }

    /// The file that it is or will become.
    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    /// Whether it holds no record.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// What the user must be told before the run: that a file will be kept under another name.
    pub fn notice(&self) -> Option<String> {
        let (name, unfinished) = (self.destination.name().display(), self.unfinished());
        let unfinished = unfinished.display();
        Some(match self.replacement.as_ref()?.precaution.as_ref()? {
            Precaution::KeepUnfinished(kept) => {
                format!("{unfinished} is left from another run, and is kept as {}", kept.display())
            }
            Precaution::KeepOld(kept) => format!(
                "{unfinished} does not say what it was to replace, so {name} will be kept as {}",
                kept.display()
            ),
        })
    }

    /// What the user should know of a replacement that is left unfinished.
    pub fn whereabouts(&self) -> Option<String> {
        let (old, new) = (self.destination.name().display(), self.name());
        let rest = if self.is_empty() { String::new() } else { format!("; see {}", new.display()) };
        self.replacement.as_ref().map(|_| format!("{old} stays as it was{rest}"))
    }

    /// Nothing is buffered, so a kill loses no earlier record. One that fails is taken back.
    pub fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        let written = self.open().and_then(|mut file| file.write_all(record));
        match written {
            Ok(()) => self.length += record.len() as u64,
            // If this fails too, the next run cuts the fragment off.
            Err(_) => drop(self.file.take_if(|file| file.set_len(self.length).is_ok())),
        }
        written.map_err(|source| Error::Write { path: self.name(), is_kept: false, source })
    }

    /// Saves the `whole` of the work so far as `NAME.unfinished`, and gives that name. A device or
    /// a pipe has no checkpoints.
    pub fn checkpoint(&mut self, whole: &[u8]) -> Result<Option<PathBuf>, Error> {
        if self.destination.is_stream() {
            return Ok(None);
        }
        if self.replacement.is_none() {
            let origin = self.origin()?;
            self.replacement = Some(Replacement { origin, precaution: None, has_begun: false });
        }
        let saved = self.begin().and_then(|()| write_whole(&self.unfinished(), whole));
        saved.map_err(|source| self.destination.failure(source))?;
        self.length = whole.len() as u64;
        Ok(Some(self.unfinished()))
    }

    /// Ends a run of checkpoints with its result.
    pub fn finish_with(mut self, whole: &[u8]) -> Result<(), Error> {
        if self.replacement.is_none() {
            return self.destination.write(whole);
        }
        self.checkpoint(whole)?;
        self.finish()
    }

    /// Ends the run. A replacement now takes the old file's place.
    pub fn finish(mut self) -> Result<(), Error> {
        self.open().map(drop).map_err(|source| self.destination.failure(source))?;
        let (Some(file), Some(replacement)) = (self.file.take(), &self.replacement) else {
            return Ok(());
        };
        // The lock does not keep other programs from the file.
        if self.destination.holds_data() && self.origin()? != replacement.origin {
            return Err(self.stale());
        }
        let (path, unfinished) = (&self.destination.path, self.unfinished());
        let replace = || {
            file.sync_all()?;
            drop(file);
            if let Ok(old) = fs::metadata(path) {
                // Not every file system has permissions to carry over.
                let _ = fs::set_permissions(&unfinished, old.permissions());
            }
            if let Some(Precaution::KeepOld(kept)) = &replacement.precaution {
                fs::rename(path, kept)?;
            }
            fs::rename(&unfinished, path)
        };
        replace().map_err(|source| self.destination.failure(source))?;
        Origin::forget(&unfinished);
        Ok(())
    }

    /// Where the records go.
    fn name(&self) -> PathBuf {
        if self.replacement.is_some() { self.unfinished() } else { self.destination.name().into() }
    }

    fn unfinished(&self) -> PathBuf {
        self.destination.path.with_added_extension("unfinished")
    }

    fn origin(&self) -> Result<Origin, Error> {
        Origin::of(&self.destination.path).map_err(|source| self.destination.failure(source))
    }

    fn stale(&self) -> Error {
        Error::Stale { path: self.destination.name().into(), unfinished: self.unfinished() }
    }

    /// Prepares the disk for a replacement, before its first byte.
    fn begin(&mut self) -> io::Result<()> {
        let unfinished = self.unfinished();
        let Some(replacement) = self.replacement.as_mut().filter(|it| !it.has_begun) else {
            return Ok(());
        };
        match &replacement.precaution {
            // A note would vouch for it to the next run.
            Some(Precaution::KeepOld(_)) => return Ok(()),
            Some(Precaution::KeepUnfinished(kept)) if !kept.exists() => {
                fs::rename(&unfinished, kept)?;
            }
            _ => {}
        }
        replacement.origin.note_for(&unfinished)?;
        replacement.has_begun = true;
        Ok(())
    }

    fn open(&mut self) -> io::Result<&File> {
        if let Some(ref file) = self.file {
            return Ok(file);
        }
        self.begin()?;
        // Windows does not let a handle that was opened to append shorten its file.
        let mut file =
            File::options().write(true).create(true).truncate(false).open(self.name())?;
        if !self.destination.is_stream() {
            file.set_len(self.length)?;
            file.seek(SeekFrom::End(0))?;
        }
        Ok(self.file.insert(file))
    }
}

/// The first of `PATH.1`, `PATH.2` and so on that is not taken.
fn free_name(path: &Path) -> PathBuf {
    let mut names = (1_u64..).map(|number| path.with_added_extension(number.to_string()));
    names.find(|name| fs::symlink_metadata(name).is_err()).expect("the numbers do not end")
}
