//! `solve`, `analyze`, `review`, `puzzles`, `convert` and `play`, run as their users run them.

#[path = "../common/mod.rs"]
mod common;

mod analyze;
mod batch;
mod convert;
mod input;
mod play;
mod proofs;
mod public_data;
mod puzzles;
mod review;
mod saving;
mod solve;

use serde_json::Value;

/// A whole game, which Black wins by 64 after 9 moves.
const WIPEOUT: &str = "d3c3b3d2e1d6d7e3f4";

/// Runs `command`, whose words are split at spaces, on `input` given as standard input.
fn run(command: &str, input: impl AsRef<[u8]> + Send) -> common::Run {
    let words: Vec<_> = command.split(' ').collect();
    common::run(
        &[&words[..1], &["-", "--threads", "1", "--hash", "8"], &words[1..]].concat(),
        input,
    )
}

/// The JSON lines of a run that must succeed.
fn answers(command: &str, input: impl AsRef<[u8]> + Send) -> Vec<Value> {
    let run = run(&format!("{command} --json"), input);
    assert_eq!(run.status, Some(0), "{run:?}");
    run.json()
}

fn answer(command: &str, input: &str) -> Value {
    let [answer] = answers(command, input).try_into().unwrap();
    answer
}

/// The value of `key` in each object.
fn column<'a>(objects: impl IntoIterator<Item = &'a Value>, key: &str) -> Value {
    objects.into_iter().map(|object| object[key].clone()).collect()
}

fn moves(answer: &Value) -> &Vec<Value> {
    answer["moves"].as_array().unwrap()
}

/// A list of moves as a transcript.
fn joined(line: &Value) -> String {
    line.as_array().unwrap().iter().map(|choice| choice.as_str().unwrap()).collect()
}

/// What `convert -` makes of `input`. It must succeed.
fn convert(flags: &str, input: impl AsRef<[u8]> + Send) -> String {
    let words: Vec<_> = ["convert", "-"].into_iter().chain(flags.split(' ')).collect();
    let run = common::run(&words, input);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

/// `answers` without what may differ between runs that did the same work.
fn without(keys: &[&str], mut answers: Vec<Value>) -> Vec<Value> {
    for answer in &mut answers {
        answer.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
    }
    answers
}

/// The first `length` moves of a game in which each side plays its legal moves in rotation.
fn game_of(length: usize, rotation: usize) -> String {
    let (mut position, mut transcript) = (outflank::Position::START, String::new());
    while transcript.len() < 2 * length && !position.is_over() {
        let legal = position.legal_moves();
        let choice = legal[(transcript.len() / 2 * rotation + 1) % legal.len()];
        position = position.play(choice).unwrap();
        if choice != outflank::Move::Pass {
            transcript += &choice.to_string();
        }
    }
    transcript
}

/// An exact answer's score from Black's side.
fn score_for_black(answer: &Value) -> i64 {
    let score = answer["score"].as_i64().unwrap();
    if answer["position"].as_str().unwrap().ends_with('X') { score } else { -score }
}
