//! Where `play` starts, and the review at its end.

use crate::common::{self, BEFORE_WIPEOUT, Run, SMALL_ENDGAME};

fn play(arguments: &[&str], input: &str) -> Run {
    common::run(
        &[&["play", "--threads", "1", "--level", "1", "--seed", "1"], arguments].concat(),
        input,
    )
}

#[test]
fn any_moment_of_any_record_is_a_start() {
    let second = std::fs::read_to_string("samples/openings.txt").unwrap().lines().nth(1).unwrap()
        [..10]
        .to_owned();
    let run = play(&["samples/openings.txt", "--game", "2", "--ply", "5"], "");
    assert!(run.stdout.ends_with(&format!("Transcript: {second}\n")), "{run:?}");
    assert!(play(&["samples/endgames.obf"], "").stderr.contains("--game picks another"));
    assert!(play(&[&SMALL_ENDGAME[..64], "O"], "").stdout.contains(SMALL_ENDGAME));

    for (flag, cause) in [("--game", "has no game 3"), ("--ply", "there is no ply 3")] {
        let run = play(&["f5", flag, "3"], "");
        assert!(run.status == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_review_is_offered_when_the_game_ends() {
    let ending = |answer: &str| play(&[BEFORE_WIPEOUT], &format!("f4\n{answer}")).stdout;
    let declined = ending("");
    assert!(declined.contains("Type review") && declined == ending("\nreview\n"));
    let review = ending("review\n").strip_prefix(&declined).unwrap().to_owned();
    assert!(review.contains("\nPly 8, White: e3 loses "), "{review}");
}
