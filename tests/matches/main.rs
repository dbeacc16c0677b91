//! `outflank match`, run as its users run it.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod clocks;
#[cfg(unix)]
mod fakes;
mod files;
mod protocols;
mod ratings;
mod records;
mod report;
mod results;
#[cfg(unix)]
mod spsa;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use common::{PROGRAM, Run};

/// Two quick engines that differ in strength.
const UNEQUAL: &str = "--engine name=deep depth=3 --engine name=shallow depth=1 --each hash=1";

/// A folder of its own in which a test runs matches, or another command.
struct Folder(TempDir, &'static str);

/// The output of a match under `--json`.
struct Played {
    games: Vec<Value>,
    summary: Value,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self::for_command("match")
    }

    fn for_command(name: &'static str) -> Self {
        Self(TempDir::new().unwrap(), name)
    }

    /// `words` are split as a shell would split them, and `OUTFLANK` stands for the program. The
    /// command is the folder's, unless they start with `rate`.
    fn command(&self, words: &str) -> Command {
        let program = shlex::try_quote(PROGRAM).unwrap();
        let words = shlex::split(words).unwrap().into_iter();
        let mut command = Command::new(PROGRAM);
        let is_named = words.as_slice().first().is_some_and(|word| word == "rate");
        command.args((!is_named).then_some(self.1));
        command.args(words.map(|word| word.replace("OUTFLANK", &program)));
        command.current_dir(&self.0);
        command
    }

    fn run(&self, words: &str) -> Run {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Run { status: output.status.code(), stdout, stderr }
    }

    /// Runs a match that must reach its end.
    fn play(&self, words: &str) -> Played {
        let run = self.run(&format!("--json {words}"));
        assert_eq!(run.status, Some(0), "{run:?}");
        let mut games = run.json();
        Played { summary: games.pop().unwrap(), games, stderr: run.stderr }
    }

    /// Runs a match that must end with `status` and name `cause`.
    fn assert_refused(&self, words: &str, status: i32, cause: &str) {
        let run = self.run(words);
        assert!(run.status == Some(status) && run.stderr.contains(cause), "{words}: {run:?}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Empty if there is no such file.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    /// The games in an `--out` file, in a form that compares equal between runs.
    fn stored(&self, name: &str) -> Vec<Value> {
        let lines = self.read(name);
        comparable(&lines.lines().map(|line| line.parse().unwrap()).collect::<Vec<_>>())
    }
}

/// In the order of the schedule, and without times or settings.
fn comparable(games: &[Value]) -> Vec<Value> {
    let mut games: Vec<_> = games.iter().cloned().map(timeless).collect();
    games.sort_by_key(|game| game["game"].as_u64());
    games
}

fn timeless(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(timeless).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(key, _)| key != "seconds" && key != "match")
            .map(|(key, value)| (key, timeless(value)))
            .collect(),
        other => other,
    }
}

fn column(objects: &[Value], key: &str) -> Vec<Value> {
    objects.iter().map(|object| object[key].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
