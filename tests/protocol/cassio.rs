//! Cassio's engine protocol.

use outflank::Position;

use crate::client::{Client, matches, position_after, replay};
use crate::common::{BEFORE_WIPEOUT, FORCED_PASS, SMALL_ENDGAME};

/// The fields of the one result line that comes before `ready.`.
fn search(client: &mut Client, kind: &str, position: Position, rest: &str) -> Vec<String> {
    let position = position.to_string().replace(' ', "");
    client.send(format!("ENGINE-PROTOCOL {kind}-search {position} {rest}"));
    let fields: Vec<_> = client.read().split(", ").map(str::to_owned).collect();
    assert_eq!((fields.len(), &fields[0], client.read()), (8, &position, "ready.".into()));
    fields
}

fn range(fields: &[String]) -> (f64, f64) {
    let (lowest, highest) = fields[4].split_once(" <= v <= ").unwrap();
    (lowest[1..].parse().unwrap(), highest[1..].parse().unwrap())
}

#[test]
fn every_command_gets_its_reply_when_idle() {
    replay(
        "",
        "> ENGINE-PROTOCOL init
         < ready.
         > ENGINE-PROTOCOL get-version
         < version: Outflank ...
         < ready.
         > ENGINE-PROTOCOL new-position
         < ready.
         > ENGINE-PROTOCOL feed-hash ---------------------------OX------XO---------------------------X 0 0 9 73 F5d6
         > ENGINE-PROTOCOL empty-hash
         > ENGINE-PROTOCOL get-search-infos
         < ready.
         > ENGINE-PROTOCOL stop
         < ready.
         >
         < ready.
         > ENGINE-PROTOCOL quit
         < bye bye.",
    );
}

#[test]
fn a_search_answers_questions_and_shares_one_ready_with_its_stop() {
    replay(
        "",
        "> ENGINE-PROTOCOL endgame-search ---------------------------OX------XO--------------------------- X -64 64 100
         >
         < ok.
         > ENGINE-PROTOCOL get-search-infos
         < node ..., time ...
         > ENGINE-PROTOCOL stop
         < ...X, move ...
         < ready.
         > ENGINE-PROTOCOL stop
         < ready.",
    );
}

#[test]
fn a_midgame_result_has_its_depth_precision_and_a_line_in_both_cases() {
    let mut client = Client::start("");
    for (precision, shown) in [("73", "@73%"), ("98", "@98%"), ("34", "@50%")] {
        let fields =
            search(&mut client, "midgame", Position::START, &format!("-64.0 64 6 {precision}"));
        assert_eq!(fields[2..4], ["depth 6", shown]);
        assert_eq!(fields[1], format!("move {}", &fields[5][..2]));
        assert_eq!(range(&fields).0, range(&fields).1);
        let is_upper = |at: usize| fields[5].as_bytes()[at].is_ascii_uppercase();
        assert!(is_upper(0) && !is_upper(2), "{fields:?}");
        assert!(matches("node ...", &fields[6]) && matches("time ...", &fields[7]));
    }
}

#[test]
fn every_window_gives_a_range_that_holds_the_score_and_settles_the_question() {
    let mut client = Client::start("");
    for (position, score) in [(SMALL_ENDGAME, 0.0), (FORCED_PASS, -48.0)] {
        for (alpha, beta) in
            [(-1, 1), (0, 1), (-1, 0), (3, 9), (-60, -51), (-49, -48), (70, 80), (-80, -70)]
        {
            let rest = format!("{alpha} {beta} 100");
            let (lowest, highest) =
                range(&search(&mut client, "endgame", position.parse().unwrap(), &rest));
            assert!(lowest <= score && score <= highest, "{rest}: {lowest} to {highest}");
            assert!(
                lowest == highest || highest <= alpha.into() || lowest >= beta.into(),
                "{rest}"
            );
        }
    }
}

#[test]
fn a_word_too_many_is_ignored_and_an_empty_window_is_widened() {
    let (mut client, position) = (Client::start(""), SMALL_ENDGAME.parse().unwrap());
    for (kind, rest) in [
        ("endgame", "-999 999 4 0"),
        ("midgame", "-64 64 7 100 0"),
        ("endgame", "0 0 100"),
        ("midgame", "0.0 0.0 7 100"),
        ("endgame", "0 -2 100"),
    ] {
        assert_eq!(range(&search(&mut client, kind, position, rest)), (0.0, 0.0), "{rest}");
    }
    for bound in [-64, -2, 2, 64] {
        let rest = format!("{bound} {bound} 100");
        let (lowest, highest) = range(&search(&mut client, "endgame", position, &rest));
        assert!((lowest..=highest).contains(&0.0) && !(lowest..=highest).contains(&bound.into()));
    }
}

#[test]
fn passes_wipeouts_and_finished_games_have_results() {
    let mut client = Client::start("");
    let over = position_after(&format!("{BEFORE_WIPEOUT}f4"));
    for (position, choice, score) in [
        (FORCED_PASS.parse().unwrap(), "move PA", -48.0),
        (position_after(BEFORE_WIPEOUT), "move F4", 64.0),
        (over, "move --", -64.0),
    ] {
        let fields = search(&mut client, "midgame", position, "-64 64 4 100");
        assert_eq!((fields[1].as_str(), range(&fields)), (choice, (score, score)));
    }
}

#[test]
fn an_error_names_its_cause_and_leaves_the_client_ready() {
    let mut client = Client::start("-cassio");
    for (arguments, cause) in [
        (format!("{} -64 64 100", &SMALL_ENDGAME[..64]), "no side to move..."),
        (format!("{SMALL_ENDGAME} -64 64"), "precision is missing"),
        (format!("{SMALL_ENDGAME} -64 64 101"), "precision \"101\": expected a percentage"),
    ] {
        client.replay(&format!(
            "> ENGINE-PROTOCOL endgame-search {arguments}\n< ERROR: {cause}\n< ready."
        ));
    }
}
