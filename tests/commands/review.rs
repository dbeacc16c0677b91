use serde_json::json;

use super::*;
use crate::common::{BEFORE_PASS, SMALL_ENDGAME};

/// White could draw with b7, and loses by 22 with c7.
fn blunder(names: &str) -> String {
    format!("(;GM[Othello]{names}BO[8 {SMALL_ENDGAME}]W[c7];)")
}

#[test]
fn a_known_blunder_costs_its_known_discs() {
    let expected = json!({"game": 1, "ply": 1, "side": "white", "played": "c7", "best": "b7",
        "score": 0, "loss": 22, "exact": true, "played_score": -22});
    assert_eq!(answer("review", &blunder("")), expected);

    let table = run("review", blunder("PB[A]PW[B]")).stdout;
    assert!(table.starts_with("Game 1: A (black) against B (white)\n"));
    assert!(table.ends_with(
        "Black lost 0 discs in all.\nWhite lost 22 discs in all. Worst: c7 at ply 1 (22).\n"
    ));
}

#[test]
fn no_loss_is_negative_under_any_limit() {
    let game = format!("{BEFORE_PASS}b2");
    for limit in [
        "--depth 1",
        "--depth 3",
        "--level 1",
        "--nodes 1",
        "--movetime 1",
        "--algorithm mcts --nodes 50",
    ] {
        let rows = answers(&format!("review {limit}"), &game);
        assert_eq!(column(&rows, "ply"), (1..=36).collect::<Value>());
        assert_eq!((&rows[34]["played"], &rows[34]["loss"]), (&json!("pass"), &json!(0)));
        for row in rows {
            let [best, played, loss] =
                ["score", "played_score", "loss"].map(|key| row[key].as_f64().unwrap());
            assert!(loss >= 0.0 && (best - played - loss).abs() < 1e-9, "{row}");
            assert_eq!(loss == 0.0, row["played"] == row["best"], "{row}");
        }
    }
}

#[test]
fn exact_losses_add_up_to_the_result() {
    let game = game_of(60, 3);
    let for_black =
        |row: &Value, key| row[key].as_i64().unwrap() * if row["side"] == "black" { 1 } else { -1 };
    let rows = answers("review --level 4", &game);
    let exact = &rows[rows.iter().rposition(|row| row["exact"] == false).unwrap() + 1..];
    assert!(exact.len() >= 8);
    let lost: i64 = exact.iter().map(|row| for_black(row, "loss")).sum();
    assert_eq!(for_black(&exact[0], "score") - lost, score_for_black(&answer("solve", &game)));
}

#[test]
fn bad_games_keep_their_numbers_and_the_rest_are_reviewed() {
    let input = format!("\nf5f5\n{SMALL_ENDGAME}\n{WIPEOUT}\n");
    let all = run("review --depth 2 --json", &input);
    assert_eq!(all.status, Some(1));
    assert_eq!(
        all.json()[1],
        json!({"game": 2, "line": 3, "error": "there are no moves to review"})
    );
    assert_eq!(all.json()[2..], answers("review --depth 2 --game 3", &input));
    assert!(run("review --depth 2", &input).stdout.contains("Black wins by 64."));

    let beyond = run("review --game 4", &input);
    assert!(beyond.stderr.contains("has no game 4") && beyond.status == Some(1));
}

#[test]
fn the_plot_shows_the_mistakes_and_escapes_the_names() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |name: &str| {
        let path = folder.path().join(name);
        common::run(&["review", &blunder("PB[<a&b>]"), "--plot", path.to_str().unwrap()], "")
    };
    assert_eq!(plot("game.svg").status, Some(0));
    let picture = std::fs::read_to_string(folder.path().join("game.svg")).unwrap();
    assert!(picture.contains("&lt;a&amp;b&gt;") && picture.contains("\nc7\n"));

    assert_eq!(plot("game.sgf").status, Some(2));
    assert!(plot("nowhere/game.svg").stderr.contains("cannot write"));
}
