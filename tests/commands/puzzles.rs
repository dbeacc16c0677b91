use serde_json::json;

use super::*;
use crate::common::SMALL_ENDGAME;

/// White could draw with b7 in each, and does in the second.
fn games() -> String {
    let game = |names, choice| format!("(;GM[Othello]{names}BO[8 {SMALL_ENDGAME}]W[{choice}];)\n");
    game("PB[One]PW[Two]", "c7") + &game("PB[One]PW[Two]", "b7") + &game("PB[Two]PW[One]", "h2")
}

#[test]
fn a_missed_only_move_is_a_puzzle() {
    let rows = answers("puzzles", games());
    assert_eq!(column(&rows, "game"), json!([1, 3]));
    assert!(rows.iter().all(|row| row["solution"][0] == "b7"));
    let expected = json!({"game": 1, "ply": 1, "position": SMALL_ENDGAME, "side": "white",
        "score": 0, "exact": true, "margin": 2, "played": "c7", "loss": 22, "player": "Two"});
    assert_eq!(without(&["solution", "reason"], rows)[0], expected);
    let text = run("puzzles", games()).stdout;
    assert!(text.starts_with("Game 1: One (black) against Two (white), ply 1\n"), "{text}");
    assert!(text.contains("White to move.\nSolution: b7") && text.contains("c7 loses 22."));
}

#[test]
fn only_the_chosen_moves_of_the_chosen_player_are_puzzles() {
    let found = |flags: &str| column(&answers(&format!("puzzles {flags}"), games()), "game");
    assert_eq!([found("--player ONE"), found("--player two")], [json!([3]), json!([1])]);
    assert_eq!([found("--color white"), found("--game 3")], [json!([1, 3]), json!([3])]);
    for flags in ["--color black", "--player One --color black", "--given 1"] {
        assert_eq!(found(flags), json!([]));
    }
    assert!(run("puzzles --given 1", games()).stderr.contains("no puzzle was found"));
    assert!(run("puzzles --player Three", games()).stderr.contains("no game of \"three\""));
}

#[test]
fn a_bad_game_is_told_of_and_the_rest_are_searched() {
    let all = run("puzzles --json", format!("f5f5\n{}", games()));
    assert_eq!((all.status, column(&all.json(), "game")), (Some(1), json!([1, 2, 4])));
    assert!(all.json()[0]["error"].is_string());
}

#[test]
fn a_games_endgame_puzzles_have_one_best_move_on_any_number_of_threads() {
    let games = [2, 3, 5].map(|rotation| game_of(60, rotation)).join("\n");
    let rows = answers("puzzles --given 41", &games);
    assert!(rows.len() > 3 && rows == answers("puzzles --given 41 --threads 3", &games));
    for row in rows {
        let solved = answer("solve --multipv 2", row["position"].as_str().unwrap());
        let [best, second] = [0, 1].map(|index| moves(&solved)[index]["score"].as_i64().unwrap());
        assert_eq!((&solved["move"], &solved["score"]), (&row["solution"][0], &row["score"]));
        assert!(best > second && row["margin"] == best - second, "{row}");
    }
}

#[test]
fn a_review_tells_of_one_players_mistakes_and_of_the_deciding_move() {
    let lessons =
        |flags: &str| run(&format!("review {flags}"), games()).stdout.matches("\nPly 1, ").count();
    assert_eq!(["--given 0", "--player One", "--color black"].map(lessons), [2, 1, 0]);
    let rows = answers("review --depth 1 --color white", "f5d6c3d3");
    assert_eq!(column(&rows, "ply"), json!([2, 4]));
    assert_eq!(column(&answers("review --player One --color white", games()), "game"), json!([3]));

    let deciding = "\nThe deciding move is White's c7 at ply 1, which turns a draw into a loss.\n";
    assert!(run("review --game 1", games()).stdout.contains(deciding));
    assert!(!run("review --game 2", games()).stdout.contains("deciding"));
    let players = answers("review --summary", games());
    assert_eq!(
        [column(&players, "loss"), column(&players, "inaccuracies")],
        [json!([2, 22]), json!([1, 0])]
    );
}

#[test]
fn a_review_gives_a_reason_in_its_json_and_its_text() {
    let reason = json!({"kind": "wipe_out", "text": "White loses every disc.",
        "after": ["e3", "f4"], "squares": []});
    assert_eq!(answers("review --given 7", WIPEOUT)[7]["reason"], reason);
    assert!(run("review --given 7", WIPEOUT).stdout.contains(" Why: White loses every disc.\n"));
}
