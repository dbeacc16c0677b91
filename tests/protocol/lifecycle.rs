//! Which dialect is spoken, in which order answers come, and when the process ends.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use outflank::Position;

use crate::client::{Client, TIMEOUT, matches, matching, pipe, positions_of, word_after};
use crate::common::{BEFORE_PASS, PROGRAM, run};

/// For each dialect, a search that would not end in years, and the pattern of its answer.
fn endless_searches() -> [(String, &'static str); 4] {
    let start = Position::START;
    [
        ("go solve".into(), "bestmove ..."),
        ("outflank-option level 60\ngenmove b".into(), "= ..."),
        ("set depth 60\ngo".into(), "=== ..."),
        (format!("ENGINE-PROTOCOL endgame-search {start} -64 64 100"), "..., move ..."),
    ]
}

#[test]
fn the_first_line_picks_the_dialect() {
    for (script, first_reply) in [
        ("uci", "id name ..."),
        ("isready", "readyok"),
        ("\n# hello\nprotocol_version", "= 2"),
        ("NAME\r", "= Outflank"),
        ("clear_board", "="),
        ("7 foo", "?7 unknown command"),
        ("nboard 2", "set myname Outflank"),
        ("ping 0", "pong 0"),
        ("ENGINE-PROTOCOL init", "ready."),
    ] {
        assert!(matches(first_reply, &pipe("", script)[0]), "{script}");
    }
    let lines = pipe("", "xboard\nname\nisready");
    let expected = ["info string error: unknown command \"xboard\"", "= Outflank", ""];
    assert_eq!(lines, [&expected[..], &["? unknown command", ""]].concat());
}

#[test]
fn a_flag_picks_the_dialect() {
    for (flags, reply) in [
        ("--protocol uci", "info string error: unknown command \"name\""),
        ("--protocol GTP", "= Outflank"),
        ("-gtp -l 3 -t 1 -n 2", "= Outflank"),
        ("-cassio", "ERROR: unknown command \"name\""),
        ("-nboard", "pong 1"),
    ] {
        assert_eq!(pipe(flags, "name\nping 1")[0], reply);
    }
}

#[test]
fn nothing_is_said_unasked() {
    for flags in ["", "-gtp", "-nboard", "-cassio"] {
        assert_eq!(Client::start(flags).close(), [""; 0]);
    }
}

#[test]
fn bad_flags_end_the_program_with_their_cause() {
    for (flags, status, cause) in [
        (["-l", "61"], 2, "1 to 60"),
        (["--protocol", "usi"], 2, "usi"),
        (["--hash", "16000000"], 1, "memory"),
    ] {
        let run = run(&flags, "uci\n");
        assert!(run.status == Some(status) && run.stdout.is_empty(), "{run:?}");
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_flag_that_the_protocol_has_no_use_for_draws_one_warning() {
    let cassio = "ENGINE-PROTOCOL init\nENGINE-PROTOCOL init\n";
    for (flags, script, warnings) in [
        (["--multipv", "3"], "name\nname\n", 1),
        (["--multipv", "3"], "nboard 2\n", 1),
        (["--multipv", "3"], "uci\n", 0),
        (["--depth", "3"], cassio, 0),
        (["--confidence", "90"], cassio, 1),
        (["--mcts-leaf", "eval"], cassio, 1),
        (["--threads", "2"], cassio, 0),
    ] {
        let run = run(&flags, script);
        assert!(run.status == Some(0) && !run.stdout.is_empty(), "{run:?}");
        let warning = format!("{} has no effect", flags[0]);
        assert_eq!(run.stderr.matches(&warning).count(), warnings, "{flags:?}: {run:?}");
    }
}

#[test]
fn a_piped_script_gets_every_answer_in_order() {
    let positions = positions_of(BEFORE_PASS);
    let request = |position| format!("position fen {position}\ngo depth 4\nquery p1turn\n");
    let lines = pipe("", positions.iter().map(request).collect::<String>());
    let answers: Vec<_> = lines.split_inclusive(|line| line.starts_with("response")).collect();
    assert_eq!(answers.len(), positions.len());
    for (position, answer) in positions.iter().zip(answers) {
        let [.., info, best, _] = answer else { panic!("{answer:?}") };
        assert_eq!(word_after("depth", info), "4");
        position.play(word_after("bestmove", best).parse().unwrap()).unwrap();
    }
}

#[test]
fn isready_and_stop_overtake_waiting_searches() {
    let mut client = Client::start("");
    client.send("go solve\nposition startpos moves f5\ngo solve\nisready");
    assert_eq!(matching("bestmove...", &client.read_through("readyok")), [""; 0]);
    client.send("stop\nisready");
    assert_eq!(matching("bestmove...", &client.read_through("readyok")).len(), 2);
}

#[test]
fn the_end_of_input_stops_unbounded_searches_and_lets_others_finish() {
    let lines = pipe("", "go infinite\ngo ponder movetime 5\ngo depth 7");
    assert_eq!(matching("bestmove ...", &lines).len(), 3);
    assert_eq!(word_after("depth", &lines[lines.len() - 2]), "7");
}

#[test]
fn the_end_of_input_stops_any_search_under_nboard_and_cassio() {
    for (search, answer) in &endless_searches()[2..] {
        assert_eq!(matching(answer, &pipe("", format!("{search}\n{search}"))).len(), 2);
    }
}

#[test]
fn quit_ends_the_process_during_any_search() {
    for (search, answer) in endless_searches() {
        let mut client = Client::start("--book off");
        client.send(format!("{search}\nquit\n{search}"));
        let lines = client.await_exit();
        assert_eq!(matching(answer, &lines).iter().filter(|line| line.len() > 2).count(), 1);
    }
}

#[test]
fn a_flood_of_commands_behind_an_infinite_search_is_not_lost() {
    let comment = format!("#{}\n", " ".repeat(1 << 19));
    let mut client = Client::start("");
    client.send(format!("go infinite\n{}query p1turn", comment.repeat(40)));
    assert_eq!(matching("bestmove ...", &client.read_through("response true")).len(), 1);
}

#[test]
fn a_closed_output_ends_the_process_quietly_while_its_input_stays_open() {
    for script in ["go infinite\n", "name\n", "set depth 60\nhint 4\n", "ENGINE-PROTOCOL init\n"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PROGRAM);
        command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let deadline = Instant::now() + TIMEOUT;
        // Another test's child may hold the pipe for a moment, so one write may yet succeed.
        while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
            child.stdin.as_mut().unwrap().write_all(script.as_bytes()).ok();
            std::thread::sleep(Duration::from_millis(20));
        }
        child.kill().unwrap();
        let mut errors = String::new();
        child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!((child.wait().unwrap().code(), errors.as_str()), (Some(0), ""), "{script}");
    }
}

#[test]
fn a_closed_output_ends_a_search_that_would_outlast_the_input() {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new(PROGRAM).stdin(Stdio::piped()).stdout(writer).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"go solve\ngo solve\n").unwrap();
    BufReader::new(reader).lines().nth(8).unwrap().unwrap();
    let deadline = Instant::now() + TIMEOUT;
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
