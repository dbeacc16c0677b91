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
        "score": 0, "loss": 22, "exact": true, "played_score": -22, "player": "B",
        "mark": "??", "swing": "draw_to_loss"});
    let row = answer("review", &blunder("PW[B]"));
    for (key, score) in [("best_line", 0), ("played_line", 22)] {
        let end = answer("solve", &format!("{SMALL_ENDGAME} {}", joined(&row[key])));
        assert_eq!((&end["move"], score_for_black(&end)), (&Value::Null, score), "{row}");
    }
    assert_eq!(row["position"], SMALL_ENDGAME);
    assert!(row["lesson"].as_str().unwrap().starts_with("c7 loses 22."));
    let others = ["best_line", "played_line", "position", "lesson", "reason", "depth"];
    assert_eq!(without(&others, vec![row]), [expected]);

    let table = run("review", blunder("PB[A]PW[B]")).stdout;
    assert!(table.starts_with("Game 1: A (black) against B (white)\n"));
    assert!(
        table.contains("\nPly 1, B: c7 loses 22. It turns a draw into a loss. Best: b7 ")
            && table.contains(". Punished by: ")
    );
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

/// The seventh ply gives discs away.
const BAD_OPENING: &str = "f5f6e6f4g5g6g7h8d3c3";

#[test]
fn the_given_moves_of_an_opening_are_nobodys_mistake() {
    let given = |rows: &[Value]| rows.iter().take_while(|row| row["given"] == true).count();
    let lost = |rows: &[Value]| rows.iter().map(|row| row["loss"].as_f64().unwrap()).sum::<f64>();
    let plain = answers("review --depth 3", BAD_OPENING);
    assert!(given(&plain) == 0 && lost(&plain[..8]) > 4.0);

    let marked = format!("[Variant \"xot\"]\n{BAD_OPENING} *");
    let rows = answers("review --depth 3", &marked);
    assert_eq!((given(&rows), lost(&rows[..8]), rows.len()), (8, 0.0, 10));
    assert_eq!(column(&answers("review --depth 3 --summary", &marked), "moves"), json!([1, 1]));
    assert_eq!(given(&answers("review --depth 1 --given 3", &marked)), 3);
    // The listed opening is this game's, mirrored.
    assert_eq!(given(&answers("review --depth 1 --openings e6f6f5d6", BAD_OPENING)), 4);
    assert_eq!(given(&answers("review --depth 1 --openings e6f4", BAD_OPENING)), 0);
}

#[test]
fn a_summary_adds_up_each_players_moves() {
    let games = std::fs::read("samples/games.pgn").unwrap();
    let (rows, players) =
        (answers("review --depth 2", &games), answers("review --depth 2 --summary", &games));
    assert_eq!(column(&players, "games"), json!([4, 4, 4]));
    for player in &players {
        let is_own = |row: &&Value| row["player"] == player["player"] && row["played"] != "pass";
        let losses: Vec<_> =
            rows.iter().filter(is_own).map(|row| row["loss"].as_f64().unwrap()).collect();
        let blamed = rows.iter().filter(is_own).filter(|row| row["mark"].is_string());
        let blamed = blamed.map(|row| row["loss"].as_f64().unwrap());
        let mean = losses.iter().sum::<f64>() / losses.len() as f64;
        assert_eq!(player["moves"], losses.len());
        assert!((player["mean_loss"].as_f64().unwrap() - mean).abs() < 0.0051);
        assert_eq!(player["worst"][0]["loss"].as_f64(), blamed.reduce(f64::max));
        let phases = player["phases"].as_array().unwrap().iter();
        assert_eq!(
            phases.map(|phase| phase["moves"].as_u64().unwrap()).sum::<u64>(),
            player["moves"]
        );
    }
    let total = |key| players.iter().map(|player| player[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!((total("wins"), total("wins") + total("draws") / 2), (total("losses"), 6));
}

#[test]
fn a_mistake_that_comes_again_is_named_however_the_board_is_turned() {
    let games = "black,white,moves\nA,B,f5f6e6f4g5g6g7\na,C,e6f6f5d6e7f7g7\nD,B,f5";
    let players = answers("review --depth 3 --summary --player A", games);
    assert_eq!(column(&players, "player"), json!(["A", "B", "C"]));
    let repeated = &players[0]["repeated"][0];
    assert_eq!((&repeated["played"], &repeated["games"]), (&json!("g7"), &json!([1, 2])));
    assert!(run("review --depth 3 --summary", games).stdout.contains("ply 7 (2 times): g7 loses"));
}

#[test]
fn an_annotated_game_has_its_lessons_and_is_still_the_same_game() {
    let game = blunder("PB[A]PW[B]");
    for (format, lesson) in
        [("ggf", "W[c7/-22.00]CO[c7 loses 22."), ("sgf", "])(;W[bg];"), ("pgn", "} (1... b7 ")]
    {
        let text = run(&format!("review --to {format}"), &game).stdout;
        assert!(text.contains(lesson), "{text}");
        assert_eq!(answers("review", text), answers("review", &game));
    }
}

/// From random games, each with a best move that seems to lose 3 discs or more at depth 10.
const BEST_MOVES: [(&str, &str); 3] = [
    ("----XXO-XXX-XXX--XXXOXO--OXOOOO---OXO-O--O-OXXOOO-OOOXOO-OOOOOOO O", "h1"),
    ("--O--OO--XXOOO-O-X-OOXOXOXOOXOXXOXXOXXO-OXXXOXO---XO-OOX-----OOX O", "b1"),
    ("-XX----X-XXXO--X-OXOXOOXOOXXOOO--OXXOOOXXOOOOOO--X-OO-O--OOOO--O O", "e1"),
];

#[test]
fn a_closer_look_clears_a_best_move() {
    for (position, best) in BEST_MOVES {
        for limit in ["", " --level 6", " --nodes 20000"] {
            let row = answer(&format!("review{limit}"), &format!("{position} {best}"));
            assert_eq!((&row["loss"], row.get("mark")), (&json!(0), None), "{limit}: {row}");
        }
    }
}

#[test]
fn a_loss_within_the_error_of_the_scores_is_not_blamed() {
    let rows = answers("review --depth 4 --book off", game_of(24, 2));
    let losses = |is_marked| {
        let rows = rows.iter().filter(move |row| row["mark"].is_string() == is_marked);
        rows.map(|row| row["loss"].as_f64().unwrap())
    };
    assert!(losses(false).any(|loss| loss > 1.0) && losses(true).count() > 3);
    assert!(losses(true).all(|loss| loss >= 1.0) && losses(false).all(|loss| loss < 10.0));
}

#[test]
fn no_move_that_the_book_holds_within_half_a_disc_is_blamed() {
    let book = outflank::book::Book::embedded();
    let mut games = vec!["f5".parse::<outflank::Game>().unwrap()];
    for _ in 0..9 {
        let longer = |game: &outflank::Game| {
            let known = book.moves(game.position());
            let good =
                known.iter().filter(|it| it.score().discs() >= known[0].score().discs() - 0.5);
            Vec::from_iter(good.map(|it| format!("{game}{}", it.choice()).parse().unwrap()))
        };
        games = games.iter().flat_map(longer).collect();
    }
    let lines: String = games.iter().map(|game| format!("{game}\n")).collect();
    let rows = answers("review --level 3", lines);
    assert!(games.len() > 1 && rows.iter().any(|row| row["loss"] != 0));
    assert!(rows.iter().all(|row| row["loss"].as_f64().unwrap() <= 0.5 && row["mark"].is_null()));
}

#[test]
fn a_line_that_is_shown_does_not_drift() {
    let game = game_of(46, 2);
    let rows = answers("review --level 2 --given 40", &game);
    assert!(rows[40..].iter().any(|row| row["mark"].is_string()));
    let before = game.parse::<outflank::Game>().unwrap();
    for (row, (position, _)) in rows.iter().zip(before.plies()).skip(40) {
        for line in [&row["best_line"], &row["played_line"]] {
            let after = |moves: &str| answer("solve", &format!("{position} {moves}"));
            let (first, end) = (after(line[0].as_str().unwrap()), after(&joined(line)));
            assert!((score_for_black(&first) - score_for_black(&end)).abs() <= 2, "{row}");
        }
    }
}

#[test]
fn a_small_loss_that_changes_the_winner_is_told_apart() {
    let row = answer("review", &format!("{SMALL_ENDGAME} h2"));
    assert_eq!(column([&row], "mark"), json!(["?!"]));
    assert_eq!((&row["loss"], &row["swing"]), (&json!(2), &json!("draw_to_loss")));
    let table = run("review", format!("{SMALL_ENDGAME} h2")).stdout;
    assert!(table.contains("2 ?! turns a draw into a loss\n"), "{table}");
    // Who has lost already cannot lose more than discs.
    let rows = answers("review", format!("{SMALL_ENDGAME} c7 {}", last_choice("c7")));
    assert!(rows[1]["mark"].is_string() && rows[1]["swing"].is_null(), "{rows:?}");
}

/// The worst reply to `first` in the small endgame that still wins.
fn last_choice(first: &str) -> String {
    let all = answer("solve --multipv all", &format!("{SMALL_ENDGAME} {first}"));
    let wins = moves(&all).iter().rfind(|line| line["score"].as_i64().unwrap() > 0);
    wins.unwrap()["move"].as_str().unwrap().into()
}

#[test]
fn a_review_adds_to_the_notes_and_a_second_one_adds_nothing() {
    let game = "[BlackElo \"1500\"]\n1. f5 {[%eval 0.25] Usual} f6 2. e6 f4 3. g5 g6 \
        4. g7!? {My plan} (4. e3 {Or this}) *";
    for format in ["pgn", "sgf", "ggf", "json"] {
        let review = |flags: &str, text: &str| run(&format!("review {flags}{format}"), text).stdout;
        let once = review("--depth 2 --to ", game);
        let kept = convert("--to pgn", &once).replace('\n', " ");
        for words in ["[BlackElo \"1500\"]", "0.25]", "Usual", "My plan", "g7 loses"] {
            assert!(kept.contains(words), "{format} lacks {words}: {once}");
        }
        assert!(format == "ggf" || kept.contains("Or this") && kept.contains("g7!?"), "{once}");
        assert_eq!(review("--depth 2 --to ", &once), once);
        assert_eq!(review("--depth 3 --to ", &once).matches("g7 loses").count(), 1);
    }
}
