//! No failure of `review --out` or `--plot` costs what a file held.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::common::{PROGRAM, Run, run};

const OLD: &str = "what the file held";

/// Runs `test` on a file of each kind, with the flags that replace it.
fn with_old_files(test: impl Fn(&[&str], &dyn Fn() -> String)) {
    for (flag, name) in [("--out", "old.sgf"), ("--plot", "old.svg")] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, OLD).unwrap();
        let mut flags = vec!["--threads", "1", "--hash", "1", flag, path.to_str().unwrap()];
        flags.extend((flag == "--out").then_some("--overwrite"));
        test(&flags, &|| fs::read_to_string(&path).unwrap());
    }
}

fn review(input: &str, flags: &[&str]) -> Run {
    run(&[&["review", input, "--depth", "1"], flags].concat(), "")
}

fn spawn(flags: &[&str], stdout: impl Into<Stdio>) -> Child {
    let mut command = Command::new(PROGRAM);
    command.args(["review", "-", "--depth", "1", "--json"]).args(flags);
    command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap()
}

/// A review that holds its files, and waits for more input.
fn start(flags: &[&str]) -> Child {
    let mut child = spawn(flags, Stdio::piped());
    child.stdin.as_ref().unwrap().write_all(b"(;GM[1])\n").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn a_second_writer_is_refused_and_a_kill_leaves_the_old_file() {
    with_old_files(|flags, held| {
        let mut first = start(flags);
        assert!(review("f5", flags).stderr.contains("is in use"));
        first.kill().unwrap();
        first.wait().unwrap();
        assert_eq!(held(), OLD);
        assert_eq!(review("f5", flags).status, Some(0));
        assert_ne!(held(), OLD);
    });
}

#[test]
fn a_failed_start_leaves_the_old_file() {
    with_old_files(|flags, held| {
        assert_eq!(review("f5", &[flags, &["--weights", "missing.bin"]].concat()).status, Some(1));
        assert!(review("f5f5", flags).stderr.contains("is not written"));
        assert_eq!(held(), OLD);
    });
}

#[test]
fn a_closed_pipe_does_not_pass_for_a_saved_review() {
    with_old_files(|flags, held| {
        let (_, mut pipe) = std::io::pipe().unwrap();
        // A process that another test is just starting may hold the other end for a moment.
        while pipe.write_all(b"\n").is_ok() {}
        let mut child = spawn(flags, pipe);
        child.stdin.take().unwrap().write_all(b"f5d6\n").unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("is not written"));
        assert_eq!((output.status.code(), held().as_str()), (Some(1), OLD));
    });
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file() {
    with_old_files(|flags, held| {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -f 1; exec \"$@\"", "sh", PROGRAM]);
        command.args(["review", "samples/game.sgf", "--depth", "1"]).args(flags);
        let output = command.output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("stays as it was"));
        assert_eq!((output.status.code(), held().as_str()), (Some(1), OLD));
    });
}

#[test]
fn a_game_gives_way_to_its_review_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    fs::copy("samples/game.sgf", &path).unwrap();
    let path = path.to_str().unwrap();
    assert!(review(path, &["--out", path]).stderr.contains("add --overwrite"));
    assert_eq!(review(path, &["--out", path, "--overwrite"]).status, Some(0));
    assert!(fs::read_to_string(path).unwrap().contains("Best: "));
    assert_eq!(review(path, &[]).stdout, review("samples/game.sgf", &[]).stdout);
    assert_eq!(review(path, &["--out", "game.txt"]).status, Some(2));
}
