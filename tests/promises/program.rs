//! The commands, flags, JSON keys and protocol lines of release 2, which has all that release 1 showed.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::client::Client;
use crate::common::{SMALL_ENDGAME, run};

/// An unknown flag is refused before the help is given, and one that wants a value says so.
fn knows(command: &str, flag: &str) -> bool {
    let run = run(&Vec::from_iter(command.split_whitespace().chain([flag, "--help"])), "");
    let took_it_as_value = run.stderr.contains("\"--help\"");
    run.status == Some(0) || run.stderr.contains(&format!("'{flag} <")) || took_it_as_value
}

#[test]
fn every_flag_is_still_known() {
    for line in include_str!("release-2/flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        flags.split_whitespace().for_each(|flag| assert!(knows(command, flag), "{command} {flag}"));
        assert!(!knows(command, "--colour"), "{command}");
    }
}

fn add_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        add_keys(item, path, keys);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.insert(format!("{path}{key}"));
        add_keys(inner, &format!("{path}{key}."), keys);
    }
}

#[test]
fn json_has_the_same_rows_and_every_key() {
    for line in include_str!("release-2/json-keys.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let words = |key: &str| case[key].as_array().unwrap().iter().filter_map(Value::as_str);
        let (rows, mut keys) =
            (run(&Vec::from_iter(words("arguments")), "").json(), BTreeSet::new());
        rows.iter().for_each(|row| add_keys(row, "", &mut keys));
        let lost = Vec::from_iter(words("keys").filter(|key| !keys.contains(*key)));
        assert!(lost.is_empty() && case["rows"] == rows.len(), "{}: {lost:?}", case["arguments"]);
    }
}

/// The output up to `last`. The input stays open, since its end stops a search under NBoard and Cassio.
fn converse(input: &str, last: &str) -> String {
    let mut client = Client::start("");
    client.send(input.trim_end());
    let mut output = String::new();
    while !output.contains(last) {
        output += &(client.read() + "\n");
    }
    output
}

#[test]
fn each_protocol_gives_the_same_lines() {
    let joined = SMALL_ENDGAME.replace(' ', "");
    let ggf = format!("(;GM[Othello]BO[8 {}];)", SMALL_ENDGAME.replace('X', "*"));
    for (input, replies) in [
        (
            format!("uci\nisready\nposition fen {SMALL_ENDGAME}\ngo solve\nquery p1turn\n"),
            ["uciok\nreadyok\n", " score cp 0 exact ", "bestmove b7\nresponse false\n"],
        ),
        (
            "1 protocol_version\n2 play b f5\n3 play w a1\n4 name\n".into(),
            ["=1 2\n\n=2", "\n\n?3 illegal move", "=4 Outflank\n\n"],
        ),
        (
            format!("nboard 2\nset depth 9\nset game {ggf}\nping 7\ngo\n"),
            ["set myname Outflank", "pong 7\n", "\n=== "],
        ),
        (
            format!("ENGINE-PROTOCOL init\nENGINE-PROTOCOL endgame-search {joined} -64 64 100\n"),
            ["ready.\n", ", move b7, depth 7, @100%, W+0.00 <= v <= W+0.00, ", "\nready.\n"],
        ),
    ] {
        let output = converse(&input, replies[2]);
        assert!(replies.iter().all(|reply| output.contains(reply)), "{output}");
    }
}
