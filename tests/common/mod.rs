//! What the tests of the program share.
#![allow(dead_code, reason = "each test program uses its own part")]

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// After these moves Black must pass, and White then has 13 moves.
pub const BEFORE_PASS: &str =
    "f5d6c5f4d3e3f2c6g5b5a5b4b3c4c3a6a7a3f3e6c7b6d7d8b8e7f7e8c8a8a4f8a2b7";
/// Black must pass, and loses by 48.
pub const FORCED_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";
/// White's moves score b7 0, h2 -2, g8 -2, c8 -4 and c7 -22.
pub const SMALL_ENDGAME: &str =
    "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
/// Black has five moves, and f4 takes every disc.
pub const BEFORE_WIPEOUT: &str = "d3c3b3d2e1d6d7e3";

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_outflank");

/// What a finished run of the program left.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Each line of stdout as JSON.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// Runs the program to its end with `input` on stdin.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]> + Send) -> Run {
    let mut child = Command::new(PROGRAM)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may rightly end before it has read everything.
        scope.spawn(move || stdin.write_all(input.as_ref()).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A file of the public test data, for the ignored tests. `OUTFLANK_DATA` names its folder.
pub fn public_data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OUTFLANK_DATA").expect("set OUTFLANK_DATA")).join(path)
}
