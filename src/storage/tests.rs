use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::*;

struct Folder(tempfile::TempDir);

impl Folder {
    /// With the file `out`, which holds "old".
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("out"), "old").unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Each file as `name=contents`, without the notes of origin.
    fn files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap());
        let mut files: Vec<_> = (names.filter(|name| !name.ends_with(".origin")))
            .map(|name| format!("{name}={}", fs::read_to_string(self.path(&name)).unwrap()))
            .collect();
        files.sort();
        files
    }

    fn leave_unfinished(&self) {
        Journal::start(&self.path("out"), true).unwrap().append(b"new").unwrap();
    }

    fn resume(&self) -> Result<Journal, Error> {
        let whole = |path: &Path| fs::metadata(path).map(|found| ((), found.len()));
        Journal::resume(&self.path("out"), whole).map(|(journal, ())| journal)
    }

    fn make_older(&self, name: &str) {
        let file = File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }
}

#[test]
fn a_replacement_is_resumed_while_the_old_file_is_unchanged_or_gone() {
    for is_gone in [false, true] {
        let folder = Folder::new();
        folder.leave_unfinished();
        fs::write(folder.path("out"), if is_gone { "" } else { "old" }).unwrap();
        let mut journal = folder.resume().unwrap();
        assert_eq!(journal.notice(), None);
        journal.append(b"er").unwrap();
        journal.finish().unwrap();
        assert_eq!(folder.files(), ["out=newer"]);
        assert!(!folder.path("out.unfinished.origin").exists());
    }
}

#[test]
fn a_stale_replacement_replaces_nothing_and_is_not_lost() {
    let folder = Folder::new();
    folder.leave_unfinished();
    fs::write(folder.path("out"), "odd").unwrap();
    folder.make_older("out");
    assert!(matches!(folder.resume(), Err(Error::Stale { .. })));

    let mut journal = Journal::start(&folder.path("out"), true).unwrap();
    assert!(journal.notice().unwrap().contains("out.unfinished.1"));
    journal.checkpoint(b"half").unwrap();
    journal.finish_with(b"whole").unwrap();
    assert_eq!(folder.files(), ["out.unfinished.1=new", "out=whole"]);
}

#[test]
fn a_file_that_changes_during_the_run_stays() {
    let folder = Folder::new();
    let mut journal = Journal::start(&folder.path("out"), true).unwrap();
    journal.append(b"new").unwrap();
    fs::write(folder.path("out"), "edited").unwrap();
    assert!(matches!(journal.finish(), Err(Error::Stale { .. })));
    assert_eq!(folder.files(), ["out.unfinished=new", "out=edited"]);
}

#[test]
fn a_replacement_without_a_note_destroys_nothing() {
    let folder = Folder::new();
    fs::write(folder.path("out.unfinished"), "new").unwrap();
    folder.make_older("out.unfinished");
    assert!(matches!(folder.resume(), Err(Error::Stale { .. })));

    fs::write(folder.path("out.unfinished"), "newe").unwrap();
    folder.resume().unwrap().append(b"s").unwrap();
    let mut journal = folder.resume().unwrap();
    assert!(journal.notice().unwrap().contains("out.old.1"));
    journal.append(b"t").unwrap();
    journal.finish().unwrap();
    assert_eq!(folder.files(), ["out.old.1=old", "out=newest"]);
}

#[test]
fn an_input_is_known_under_any_name() {
    let folder = Folder::new();
    fs::write(folder.path("other"), "old").unwrap();
    let mut names = vec!["out", "./out", ""];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("out", folder.path("soft")).unwrap();
        fs::hard_link(folder.path("out"), folder.path("hard")).unwrap();
        names.extend(["soft", "hard"]);
    }
    let file = Destination::claim(&folder.path("out"), true).unwrap();
    for name in names {
        let refusal = file.forbid_loss([folder.path(name)], "a game").unwrap_err();
        assert!(refusal.to_string().contains("would lose a game"), "{name}");
    }
    assert!(!file.is_among([folder.path("other"), folder.path("ou"), "f5d6".into()]));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_missing_file_stays_a_link() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("new", folder.path("link")).unwrap();
    Destination::claim(&folder.path("link"), false).unwrap().write("text").unwrap();
    assert_eq!(folder.files(), ["link=text", "new=text", "out=old"]);
}

#[test]
fn every_setting_that_differs_is_named() {
    let stored = serde_json::json!({"seed": 1, "depth": 6, "games": 2});
    let given = serde_json::json!({"seed": 2, "depth": 6, "sprt": true});
    assert!(ensure_same_settings(&stored, &stored).is_ok());
    assert_eq!(
        ensure_same_settings(&stored, &given).unwrap_err().to_string(),
        "made with other settings: seed 1, not 2; games 2, not null; sprt null, not true"
    );
}
