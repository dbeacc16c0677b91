//! No failure of `review --out` or `--plot` costs what a file held.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::common::{PROGRAM, Run, SMALL_ENDGAME, run};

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

const THREE_GAMES: &str = "[Black \"One\"]\n1. f5 f6 {First} *\n\n\
    [Black \"Two\"]\n1. f5 f6 2. e6 f4 3. g5 g6 4. g7 {Second} *\n\n\
    [Black \"Three\"]\n1. f5 f6 2. e6 f4 3. g5 g6 4. g7 (4. e3) *\n";

/// Reviews `text` in a file called `name`, saves it there, and gives what the file then holds.
fn in_place(name: &str, text: impl AsRef<[u8]>, flags: &[&str]) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let path = path.to_str().unwrap();
    let run = review(path, &[&["--out", path, "--overwrite"], flags].concat());
    (run, String::from_utf8_lossy(&fs::read(path).unwrap()).into())
}

#[test]
fn the_games_that_are_not_picked_stay_in_their_file() {
    for flags in [["--game", "2"], ["--player", "two"]] {
        let (run, held) = in_place("games.pgn", THREE_GAMES, &flags);
        assert_eq!((run.status, held.matches("g7 loses").count()), (Some(0), 1), "{run:?}");
        assert!(["First", "Second", "(4. e3)"].iter().all(|it| held.contains(it)), "{held}");
    }
}

#[test]
fn an_input_is_not_replaced_by_less_than_it_held() {
    let illegal = format!("{THREE_GAMES}\n[Black \"Four\"]\n1. f5 f5 *\n");
    for (name, text, flags, loss) in [
        ("games.pgn", illegal.as_bytes(), &[][..], "game 4"),
        ("games.pgn", illegal.as_bytes(), &["--game", "1"], "game 4"),
        ("games.pgn", b"% Mine\n[Black \"One\"]\n1. f5 *\n", &[], "text that is in no game"),
        ("games.pgn", b"[Black \"One\"]\n% Mine\n1. f5 *\n", &[], "text that is in no game"),
        ("games.sgf", b"(;GM[2]\n# Mine\n;B[fe])\n", &[], "text that is in no game"),
        ("games.ggf", THREE_GAMES.as_bytes(), &[], "variations"),
        ("games.pgn", b"[Black \"\xff\"]\n1. f5 *\n", &[], "text"),
    ] {
        let (run, held) = in_place(name, text, flags);
        let refusal = run.stderr.lines().last().unwrap();
        assert!(refusal.contains("would lose") && refusal.contains(loss), "{run:?}");
        assert_eq!((run.status, held), (Some(1), String::from_utf8_lossy(text).into()));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_what_is_done_and_every_game() {
    use rustix::process::{Pid, Signal, kill_process};

    // An exact review of the last game would take years.
    let games = format!("{SMALL_ENDGAME} c7\n{SMALL_ENDGAME} h2\nf5d6c3\n");
    for (out, saved) in [("in.sgf", "in.sgf"), ("new.sgf", "new.sgf"), ("old.sgf", "old.part1.sgf")]
    {
        let folder = tempfile::tempdir().unwrap();
        let held = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        fs::write(folder.path().join("in.sgf"), &games).unwrap();
        fs::write(folder.path().join("old.sgf"), OLD).unwrap();
        let mut command = Command::new(PROGRAM);
        command.args(["review", "in.sgf", "--level", "60", "--threads", "1", "--json"]);
        command.args(["--overwrite", "--out", out]).current_dir(folder.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
        rows.nth(1).unwrap().unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!((child.wait().unwrap().code(), held("old.sgf").as_str()), (Some(130), OLD));
        let text = held(saved);
        assert!(text.contains("c7 loses") && text.contains("h2 loses"), "{text}");
        assert_eq!(text.matches("GM[2]").count(), 3, "{text}");
    }
}
