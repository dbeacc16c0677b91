//! How INPUT is found, and what bad input and wrong usage do.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::*;
use crate::common::{FORCED_PASS, PROGRAM};

const START: &str = "---------------------------OX------XO--------------------------- X";

fn analyze(words: &[&str]) -> common::Run {
    common::run(&[&["analyze", "--depth", "1"], words, &["--json"]].concat(), "")
}

fn start_service() -> Child {
    let mut command = Command::new(PROGRAM);
    command.args(["analyze", "-", "--json", "--depth", "1"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_position_or_a_game_may_be_the_argument() {
    let in_rows = START.as_bytes().chunks(8).collect::<Vec<_>>().join(&b'\n');
    let in_rows = String::from_utf8(in_rows).unwrap();
    for words in [&[START][..], &[&START[..64], "X"], &[&in_rows], &["startpos"], &["(;GM[2])"]] {
        assert_eq!(column(&analyze(words).json(), "position"), json!([START]), "{words:?}");
    }
    let one_hyphen = format!("-X{}", &START[2..]);
    assert_eq!(analyze(&[&one_hyphen]).json()[0]["position"], one_hyphen);
    let position = |text| analyze(&[text]).json()[0]["position"].clone();
    assert_eq!(position("1. F5 f4 2. F3 g4"), position("f5f4f3g4"));
    assert_eq!(
        analyze(&[&START[1..]]).json(),
        [json!({"line": 1, "error": "63 cells, expected 64"})]
    );
}

#[test]
fn wrong_usage_has_status_2() {
    for words in [
        &[][..],
        &["--bogus"],
        &["--bogus", "f5"],
        &["f5", "--bogus"],
        &["-x"],
        &["--wld", "f5"],
        &["f5", "d6"],
        &["f5", "--shard", "3/2"],
        &["f5", "--confidence", "0.73"],
    ] {
        let run = analyze(words);
        assert_eq!((run.status, run.stdout.as_str()), (Some(2), ""), "{words:?}");
    }
}

#[test]
fn a_missing_file_is_not_taken_for_a_transcript() {
    for path in ["missing.obf", "f5d6.txt", "a1/games", "games", "a1 games.pgn"] {
        let run = analyze(&[path]);
        assert!(run.stderr.contains(&format!("cannot open {path}")), "{run:?}");
        assert_eq!((run.status, run.stdout.as_str()), (Some(1), ""));
    }
}

#[test]
fn a_table_larger_than_memory_is_refused() {
    let run = analyze(&["f5", "--hash", "16000000"]);
    assert!(run.status == Some(1) && run.stderr.contains("memory"), "{run:?}");
}

/// The group is a stand-in, which only the program's own view of `/proc` points to.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs unshare, and the right to make a mount namespace"]
fn a_table_larger_than_the_limit_of_its_control_group_is_refused() {
    const SCRIPT: &str = r#"
        mkdir -p groups/job/step
        echo memory >groups/cgroup.controllers
        for group in groups/job groups/job/step; do
            echo max >$group/memory.max; echo 0 >$group/memory.current; echo anon 0 >$group/memory.stat
        done
        echo $((256 << 20)) >groups/$1/memory.max
        echo 0::/job/step >cgroup
        echo "2 1 0:1 / $PWD/groups rw - cgroup2 cgroup2 rw" >mountinfo
        for file in cgroup mountinfo; do mount --no-mtab --bind $file /proc/$$/$file; done
        exec "$0" analyze f5 --depth 1 --hash $2"#;
    for (limited, hash, status) in [("job/step", "512", 1), ("job", "512", 1), ("job", "64", 0)] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-ec", SCRIPT, PROGRAM, limited, hash]);
        let run = command.current_dir(&folder).output().unwrap();
        let names_limit = String::from_utf8_lossy(&run.stderr).contains("only 256 MB");
        assert_eq!((run.status.code(), names_limit), (Some(status), status == 1), "{run:?}");
    }
}

#[test]
fn a_bad_line_gets_its_number_and_cause_and_the_batch_goes_on() {
    let (short, long) = (&FORCED_PASS[1..], "x".repeat((1 << 20) + 1));
    let text = format!("{short}\nO{FORCED_PASS}\n{}\nf5 pa\n{long}\n", &FORCED_PASS[..64]);
    let run = run("solve --json", text + FORCED_PASS);
    let errors = json!([
        "63 cells, expected 64",
        "65 cells, expected 64",
        "no side to move; expected X or O after the 64 cells",
        "ply 2: pass is illegal for white: there is a legal move",
        "the line is longer than 1 MiB",
        null
    ]);
    assert_eq!(column(&run.json(), "error"), errors);
    assert_eq!(column(&run.json(), "line"), json!([1, 2, 3, 4, 5, 6]));
    assert_eq!(run.status, Some(1));
}

#[test]
fn people_are_told_the_file_the_line_and_the_title() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("My endgames\r\nf5f5\r\n{FORCED_PASS}\r\n")).unwrap();
    let path = file.path().to_str().unwrap();
    let run = common::run(&["solve", path], "");
    assert!(run.stderr.contains(&format!("{path}: line 1: skipped as a title")));
    assert!(run.stderr.contains(&format!("{path}: line 2: ply 2: f5 is illegal")));
    assert!(run.stdout.contains("-48") && run.status == Some(1));
}

/// A folder with these files, each with its bytes.
fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

#[test]
fn a_folder_gives_its_games_in_order_and_skips_what_is_no_game() {
    let folder = folder(&[
        ("b.txt", b"f5f6\nf5f5\n"),
        ("a/z.pgn", b"1. f5 d6 *"),
        ("README.md", b"# Games\n\nThese are ours.\nAsk before you copy them.\n"),
        ("WTHOR.JOU", b"\x14\x18\x01\x01\0\0\0\0\x01\0\0\0\0\0\0\0One"),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        (".hidden", b"d3"),
    ]);
    let run = common::run(&["convert", folder.path().to_str().unwrap(), "--to", "transcript"], "");
    assert_eq!((run.stdout.as_str(), run.status), ("f5d6\nf5f6\n", Some(1)));
    let said: Vec<_> = run.stderr.lines().collect();
    assert!(said.len() == 3 && said[0].contains("README.md: skipped"), "{said:?}");
    assert!(said[1].contains("b.txt: line 2: ply 2") && said[2].contains("logo.png: skipped"));
}

#[test]
fn several_files_are_one_input_for_every_command() {
    let folder = folder(&[("one", b"f5d6\nf5f6"), ("two", b"f5f4")]);
    let [one, two, absent] = ["one", "two", "absent"].map(|it| folder.path().join(it));
    let [one, two, absent] = [&one, &two, &absent].map(|path| path.to_str().unwrap());
    let all = analyze(&[one, absent, two]);
    assert_eq!(column(&all.json(), "file"), json!([one, one, absent, two]));
    assert_eq!((column(&all.json(), "line"), all.status), (json!([1, 2, 0, 1]), Some(1)));
    let part = analyze(&[two, one, "--shard", "1/2"]);
    assert!(part.stdout.starts_with("{\"record\":1,"));
    assert_eq!(column(&part.json(), "record"), json!([1, 3]));

    for (command, rows) in
        [("convert --to json --game 3", 1), ("review --json --depth 1", 6), ("book show --json", 3)]
    {
        let run = common::run(&Vec::from_iter(command.split(' ').chain([one, two])), "");
        assert_eq!((run.json().len(), run.status), (rows, Some(0)), "{run:?}");
    }
}

#[test]
fn the_encoding_is_given_or_asked_for_by_every_command() {
    let folder = folder(&[("game", b"[Black \"Ren\xe9\"]\nf5 d6 *")]);
    let path = folder.path().join("game");
    for command in [
        "convert --to json",
        "analyze --depth 1",
        "review --depth 1",
        "book show",
        "book show f5 --games",
        "compare --depth 1 --simulations 9",
        "match --engine --engine --each depth=1 --games 2 --openings",
    ] {
        let words = Vec::from_iter(command.split(' ').chain(path.to_str()));
        let run = common::run(&words, "");
        assert!(run.status == Some(0) && run.stderr.contains("--encoding"), "{run:?}");
        let run = common::run(&[&words[..], &["--encoding", "latin1"]].concat(), "");
        assert!(run.status == Some(0) && !run.stderr.contains("--encoding"), "{run:?}");
        assert!(!command.starts_with("convert") || run.stdout.contains("René"));
    }
}

#[test]
fn what_a_terminal_would_obey_is_escaped_but_a_record_keeps_it() {
    let game = "[Black \"One\u{202e}\"]\nf5 d6 *\n\nf5 \u{1b}[2J\u{9b}";
    let folder = folder(&[("game\u{202e}", game.as_bytes())]);
    let path = folder.path().to_str().unwrap();
    for flags in ["--depth=1", "--summary", "--json"] {
        let run = common::run(&["review", path, "--depth=1", flags], "");
        let shown = run.stdout + &run.stderr;
        assert!(
            !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && shown.contains("\\u202e"),
            "{shown}"
        );
    }
    assert!(common::run(&["convert", path, "--to", "pgn"], "").stdout.contains("One\u{202e}"));
    let json = common::run(&["convert", path, "--to", "json"], "");
    assert!(json.stdout.is_ascii() && json.json()[0]["black"] == "One\u{202e}");
}

#[test]
#[cfg(unix)]
fn an_endless_device_is_refused() {
    for command in ["convert --to pgn", "solve", "review", "book show"] {
        let run = common::run(&Vec::from_iter(command.split(' ').chain(["/dev/zero"])), "");
        assert!(run.status == Some(1) && run.stderr.contains("not text"), "{run:?}");
    }
}

#[test]
fn an_empty_input_is_remarked_on() {
    let run = run("solve", "% nothing\n");
    assert!(run.stderr.contains("holds no position or game") && run.status == Some(0));
}

#[test]
fn each_line_of_stdin_is_answered_before_the_next_is_sent() {
    /// Only a hang takes this long.
    const DEADLINE: Duration = Duration::from_secs(60);
    let requests = ["x", "Not a position", "f5", "1. f5 d6", START, "(;GM[2];B[fe])", "f5 {"];
    for (first, ending) in (0..requests.len()).zip(["\n", "\r\n"].iter().cycle()) {
        let mut child = start_service();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line))
        });
        for (line, request) in (1..).zip(&requests[first..]) {
            stdin.write_all(format!("{request}{ending}").as_bytes()).unwrap();
            let reply = replies.recv_timeout(DEADLINE).expect(request).unwrap();
            assert_eq!(serde_json::from_str::<Value>(&reply).unwrap()["line"], line);
        }
        drop(stdin);
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_closed_output_pipe_ends_the_run_quietly() {
    let mut child = start_service();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"f5\nd3\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn help_has_examples() {
    for command in ["solve", "analyze", "review", "convert"] {
        let run = common::run(&[command, "--help"], "");
        assert!(run.stdout.contains(&format!("Examples:\n  outflank {command} ")));
    }
}
