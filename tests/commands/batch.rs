//! How `analyze`, `solve` and `review` share out their threads.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use super::*;

fn games() -> String {
    let game = |number| if number == 7 { "f5f5".into() } else { game_of(10 + number, number) };
    (1..=24).map(game).collect::<Vec<_>>().join("\n")
}

#[test]
fn rows_and_errors_are_the_same_on_any_number_of_threads() {
    for command in [
        "analyze --depth 6 --multipv 2",
        "review --depth 2 --given 28",
        "review --level 1 --given 31 --summary",
        "review --level 13 --game 1 --book off",
    ] {
        let has_bad_game = !command.contains("--game");
        let on = |threads| {
            let run = run(&format!("{command} --json --threads {threads}"), games());
            assert_eq!(run.status, Some(i32::from(has_bad_game)));
            without(&["seconds"], run.json())
        };
        let alone = on(1);
        let errors = alone.iter().filter(|row| row["error"].is_string());
        assert_eq!(errors.count(), usize::from(has_bad_game));
        assert_eq!([on(2), on(5)], [alone.clone(), alone]);
    }
}

#[test]
fn many_threads_answer_each_line_as_it_comes_and_end_with_their_reader() {
    let mut child = Command::new(common::PROGRAM)
        .args(["analyze", "-", "--json", "--depth", "4", "--threads", "4"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, text) in (1..).zip(["f5", "f5f5", "f5d6"]) {
        writeln!(stdin, "{text}").unwrap();
        let row: Value = serde_json::from_str(&rows.next().unwrap().unwrap()).unwrap();
        assert_eq!(row["line"], line);
    }
    drop(rows);
    // Standard input stays open. A process that another test is starting may hold the other pipe
    // for a moment, so one line need not be enough.
    while child.try_wait().unwrap().is_none() && writeln!(stdin, "f5").is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    assert!(child.wait().unwrap().success());
}
