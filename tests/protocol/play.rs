//! `outflank play`.

use std::process::{Command, Stdio};

use outflank::{Color, Move, Position};

use crate::client::{Client, blacks_margin, position_after};
use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, PROGRAM, SMALL_ENDGAME, run};

fn play(arguments: &[&str], input: impl AsRef<[u8]> + Send) -> String {
    let run = run(&[&["play", "--threads", "1"], arguments].concat(), input);
    assert!(run.status == Some(0) && run.stderr.is_empty(), "{run:?}");
    run.stdout
}

fn transcript(output: &str) -> &str {
    output.lines().last().unwrap().strip_prefix("Transcript:").unwrap().trim()
}

/// Typing every square in turn, again and again, plays a whole game.
fn every_square() -> String {
    let square = |index: u8| format!("{}{}\n", char::from(b'a' + index % 8), index / 8 + 1);
    (0..64).map(square).collect::<String>().repeat(60)
}

#[test]
fn a_whole_game_ends_with_its_result_and_transcript_and_a_seed_repeats_it() {
    let game = |seed| play(&["--level", "1", "--side", "white", "--seed", seed], every_square());
    let output = game("5");
    let end = position_after(transcript(&output));
    assert!(end.is_over());
    assert!(
        output.contains(&format!("wins by {}.", blacks_margin(end).abs()))
            != (blacks_margin(end) == 0)
    );
    assert_eq!(game("5"), output);
    assert_ne!(transcript(&game("6")), transcript(&output));
}

#[test]
fn each_game_has_a_new_seed() {
    let greeting = || play(&[], "").lines().next().unwrap().to_owned();
    let first = greeting();
    assert!(first.contains("seed") && (0..3).any(|_| greeting() != first));
}

#[test]
fn the_legal_moves_are_marked() {
    let output = play(&[], "quit\n");
    let board = "3  .  .  .  *  .  .  .  .\n4  .  .  *  O  X  .  .  .\n5  .  .  .  X  O  *  .  .\n";
    assert!(output.contains(board), "{output}");
}

#[test]
fn undo_takes_back_the_persons_move_with_its_reply() {
    let output = play(&["--level", "1"], "undo\nF5\nundo\nd3\n");
    assert!(output.contains("You have no move to take back."));
    assert!(transcript(&output).starts_with("d3") && transcript(&output).len() == 4);
}

#[test]
fn a_hint_names_the_best_moves_even_against_a_weak_opponent() {
    let output = play(&["--level", "1", SMALL_ENDGAME], "hint\n");
    assert!(output.contains("in discs: b7 +0, ") && output.contains("-2 (exact)."), "{output}");
    assert!(output.contains(&format!("From: {SMALL_ENDGAME}")));
}

#[test]
fn a_bad_line_is_explained_and_the_game_goes_on() {
    let output = play(&[BEFORE_WIPEOUT], b"a1\nzz\npass\n\xff\nf4\n");
    for cause in ["it turns no disc", "is not a move", "there is a legal move", "not UTF-8"] {
        assert!(output.contains(cause), "{output}");
    }
    assert!(output.contains("Black wins by 64."));
    assert_eq!(transcript(&output), format!("{BEFORE_WIPEOUT}f4"));
}

#[test]
fn forced_passes_are_made_for_either_player() {
    assert_eq!(position_after(BEFORE_PASS).legal_moves(), [Move::Pass]);
    for (side, notice) in [(Color::Black, "You have no move"), (Color::White, "Outflank must pass")]
    {
        let output = play(&["--level", "1", "--side", &side.to_string(), BEFORE_PASS], "");
        assert!(output.contains(notice), "{output}");
    }
}

#[test]
fn a_position_that_begins_with_hyphens_is_not_taken_for_a_flag() {
    let output = play(&[&Position::START.to_string(), "--level", "1"], "");
    assert!(output.contains("at level 1") && output.contains("Black to move."));
    assert_eq!(run(&["play", "--levle", "1"], "").status, Some(2));
}

#[test]
fn no_color_outranks_a_request_for_colour() {
    let is_colored = |no_color| {
        let mut command = Command::new(PROGRAM);
        command.arg("play").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.stdin(Stdio::null()).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(is_colored("") && !is_colored("1"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_does_not_lose_the_game() {
    let mut client = Client::start("play --book off --level 60 --threads 1");
    client.ask("f5", "... White to move.");
    client.interrupt();
    client.read_through("Transcript: f5");
}
