//! `tune`, `compare`, `bench` and `train`, run as their users run them.

#[path = "../common/mod.rs"]
mod common;

mod measure;
mod train;

use std::path::PathBuf;

use common::Run;

/// A scratch folder. In a command, `@name` stands for the file `name` in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn attempt(&self, command: &str) -> Run {
        let expand = |word: &str| match word.strip_prefix('@') {
            Some(name) => self.path(name).display().to_string(),
            None => word.to_owned(),
        };
        let words: Vec<_> = command.split(' ').map(expand).collect();
        common::run(&words.iter().map(String::as_str).collect::<Vec<_>>(), "")
    }

    fn run(&self, command: &str) -> Run {
        let run = self.attempt(command);
        assert_eq!(run.status, Some(0), "{command}: {run:?}");
        run
    }

    fn refuses(&self, command: &str, cause: &str) {
        let run = self.attempt(command);
        assert!(
            matches!(run.status, Some(1 | 2)) && run.stderr.contains(cause),
            "{command}: {run:?}"
        );
    }
}
