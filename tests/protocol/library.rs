//! A session that a program drives through the library, with no input or output.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use outflank::protocol::{Protocol, Remote, Session};
use outflank::{Engine, Options};

use crate::client::{TIMEOUT, matching, word_after};
use crate::common::SMALL_ENDGAME;

/// A session that keeps its replies, and shows each to `react`.
fn session(mut react: impl FnMut(&str, &Remote) + Send + 'static) -> (Session, Receiver<String>) {
    let (sender, replies) = channel();
    let session = Session::new(Engine::new(Options::default()).unwrap(), move |line, remote| {
        sender.send(line.to_owned()).ok();
        react(line, remote);
    });
    (session, replies)
}

fn so_far(replies: &Receiver<String>) -> Vec<String> {
    replies.try_iter().collect()
}

#[test]
fn each_line_is_answered_within_its_call() {
    let (mut session, replies) = session(|_, _| ());
    session.send("isready\r\n");
    assert_eq!(so_far(&replies), ["readyok"]);
    session.send(&format!("position fen {SMALL_ENDGAME}\ngo solve"));
    assert_eq!(so_far(&replies).last().unwrap(), "bestmove b7");
    assert!(!session.has_quit());
    session.send("quit");
    session.send("isready");
    assert!(session.has_quit() && so_far(&replies).is_empty());
}

#[test]
fn every_protocol_is_spoken() {
    for (protocol, line, reply) in [
        (Protocol::Gtp, "name", &["= Outflank", ""][..]),
        (Protocol::Nboard, "ping 1", &["pong 1"]),
        (Protocol::Cassio, "ENGINE-PROTOCOL init", &["ready."]),
    ] {
        let (mut session, replies) = session(|_, _| ());
        assert_eq!(session.remote().protocol(), None);
        session.send(line);
        assert_eq!(so_far(&replies), reply);
        assert_eq!(session.remote().protocol(), Some(protocol));
    }
}

#[test]
fn the_callback_can_ask_and_stop_with_no_other_thread() {
    let (mut session, replies) = session(|line, remote| match line {
        _ if line.starts_with("info depth 3 ") => remote.send("isready"),
        "readyok" => remote.send("stop\nquery p1turn"),
        _ => {}
    });
    session.send("go infinite");
    let lines = so_far(&replies);
    assert_eq!(lines[3], "readyok");
    assert!(lines[lines.len() - 2].starts_with("bestmove "), "{lines:#?}");
    assert_eq!(lines[lines.len() - 1], "response true");
}

#[test]
fn an_answer_that_must_wait_is_given_by_a_later_call() {
    let (mut session, replies) = session(|_, _| ());
    session.send(&format!("position fen {SMALL_ENDGAME}"));
    for (go, release) in [("go infinite", "stop"), ("go ponder wtime 60000", "ponderhit")] {
        session.send(go);
        assert_eq!(matching("bestmove...", &so_far(&replies)), [""; 0]);
        session.send(release);
        assert_eq!(so_far(&replies).last().unwrap(), "bestmove b7");
    }
}

#[test]
fn a_moves_time_runs_from_its_arrival_but_not_during_an_earlier_search() {
    let (mut session, replies) = session(|_, _| ());
    let mut nodes_after = |delay, lines| {
        session.remote().send(lines);
        std::thread::sleep(delay);
        session.send("");
        let info = matching("info depth ...", &so_far(&replies)).pop().unwrap().to_owned();
        word_after("nodes", &info).parse::<u64>().unwrap()
    };
    let late =
        nodes_after(Duration::from_millis(400), "setoption name Book value off\ngo movetime 400");
    let second = nodes_after(Duration::ZERO, "go movetime 400\nucinewgame\ngo movetime 400");
    assert!(2 * late < second, "{late} and {second} nodes");
}

#[test]
fn a_panic_during_a_search_reaches_the_caller() {
    let (sender, outcome) = channel();
    // A report of progress comes from whichever thread is at work.
    let (session, _) = session(|line, _| assert!(!line.starts_with("info nodes")));
    session.remote().send("setoption name Threads value 4\ngo solve");
    std::thread::spawn(move || sender.send(catch_unwind(AssertUnwindSafe(|| session.serve()))));
    assert!(outcome.recv_timeout(TIMEOUT).unwrap().is_err());
}

#[test]
fn no_file_is_written_unless_the_program_allows_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.sgf");
    let (mut session, replies) = session(|_, _| ());
    session.send(&format!("printsgf {}", path.display()));
    assert!(so_far(&replies)[0].starts_with("? cannot save file") && !path.exists());
}
