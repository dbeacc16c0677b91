//! `protocol.md` says what the program does.

use crate::client::{Client, matches, matching, pipe, replay};

const REFERENCE: &str = include_str!("../../protocol.md");

#[test]
fn every_example_replays() {
    let examples: Vec<_> = REFERENCE.split("```").skip(1).step_by(2).collect();
    assert!(examples.len() >= 10);
    for example in examples {
        let example = example.strip_prefix("text").expect("every block is an exchange").trim();
        let command_line =
            example.strip_prefix("$ outflank").and_then(|rest| rest.split_once('\n'));
        let (arguments, exchange) = command_line.unwrap_or(("", example));
        replay(arguments, exchange);
    }
}

#[test]
fn every_uci_option_is_listed_with_its_default() {
    let greeting = pipe("", "uci");
    let options = matching("option name ...", &greeting);
    assert!(options.len() >= 15);
    for option in options {
        let (name, rest) = option["option name ".len()..].split_once(" type ").unwrap();
        let row = REFERENCE.lines().find(|row| row.starts_with(&format!("| `{name}` |")));
        let listed = row.expect(name).split('|').nth(2).unwrap().trim();
        assert!(matches(listed, rest.split(' ').nth(2).unwrap()), "{option}");
    }
}

#[test]
fn every_gtp_command_is_listed() {
    let mut client = Client::start("");
    client.send("list_commands");
    let names = client.read_through("");
    assert!(names.len() >= 30);
    for name in names.iter().map(|name| name.trim_start_matches("= ")) {
        assert!(REFERENCE.contains(&format!("`{name}")), "{name}");
    }
}
