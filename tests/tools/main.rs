//! `tune`, `compare`, `bench`, `train` and `book`, run as their users run them.

#[path = "../common/mod.rs"]
mod common;

mod book;
#[cfg(unix)]
mod files;
mod flags;
mod measure;
mod train;
mod tune;

use std::path::PathBuf;
#[cfg(unix)]
use std::{
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use common::Run;
use serde_json::Value;

/// A process that is killed when this is dropped.
#[cfg(unix)]
struct Running(Child);

#[cfg(unix)]
impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[cfg(unix)]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "the wait should end");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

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

    fn words(&self, command: &str) -> Vec<String> {
        let expand = |word: &str| match word.strip_prefix('@') {
            Some(name) => self.path(name).display().to_string(),
            None => word.to_owned(),
        };
        command.split(' ').map(expand).collect()
    }

    /// Starts a command with its stdout in the file `stdout` of this folder, if that exists.
    #[cfg(unix)]
    fn start(&self, command: &str) -> Running {
        let stdout = std::fs::File::options().write(true).open(self.path("stdout"));
        let mut program = Command::new(common::PROGRAM);
        program.args(self.words(command)).stdout(stdout.map_or(Stdio::null(), Stdio::from));
        Running(program.stderr(Stdio::null()).spawn().unwrap())
    }

    /// The exit status and the output of a command that runs until Ctrl-C. Nothing shows when it
    /// has its first result, so the wait grows until the output has the `awaited` text.
    #[cfg(unix)]
    fn interrupt(&self, command: &str, awaited: &str) -> (Option<i32>, String) {
        let printed = (0..8).find_map(|doublings| {
            self.write("stdout", "");
            let mut running = self.start(command);
            std::thread::sleep(Duration::from_millis(300 << doublings));
            let kill = format!("kill -s INT {}", running.0.id());
            assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
            let status = running.0.wait().unwrap().code();
            let text = String::from_utf8(self.read("stdout")).unwrap();
            text.contains(awaited).then_some((status, text))
        });
        printed.unwrap()
    }

    fn attempt(&self, command: &str) -> Run {
        let words = self.words(command);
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
