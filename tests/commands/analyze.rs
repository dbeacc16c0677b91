use std::collections::HashSet;

use serde_json::json;

use super::*;
use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, SMALL_ENDGAME};

#[test]
fn an_estimate_is_not_exact_and_has_at_most_two_decimals() {
    let answer = answer("analyze --depth 5 --confidence 96.5 --multipv 3", "f5d6c3");
    assert_eq!((&answer["exact"], &answer["depth"]), (&json!(false), &json!(5)));
    assert_eq!((&answer["confidence"], moves(&answer).len()), (&json!(96.5), 3));
    let scores: Vec<_> = moves(&answer).iter().map(|entry| &entry["score"]).collect();
    assert!(scores.is_sorted_by(|better, worse| better.as_f64() >= worse.as_f64()));
    assert!(
        scores.iter().all(|score| score.to_string().split('.').skip(1).all(|end| end.len() < 3))
    );
}

#[test]
fn every_spelling_of_a_pass_gives_one_board() {
    let games = ["b2", "pa b2", "PS b2", "pass b2"].map(|end| format!("{BEFORE_PASS} {end}"));
    let answers = answers("analyze --depth 1", games.join("\n"));
    assert!(
        answers.len() == 4 && answers.iter().all(|one| one["position"] == answers[0]["position"])
    );
    assert_eq!(answer("analyze --depth 2", BEFORE_PASS)["move"], "pass");
    assert_eq!(
        moves(&answer("analyze --depth 1 --multipv all", &format!("{BEFORE_PASS}pa"))).len(),
        13
    );
}

#[test]
fn a_wipeout_leaves_the_move_list_whole() {
    let answer = answer("analyze --depth 4 --multipv 5", BEFORE_WIPEOUT);
    let different: HashSet<_> = moves(&answer).iter().map(|entry| &entry["move"]).collect();
    assert_eq!((different.len(), &answer["move"], &answer["score"]), (5, &json!("f4"), &json!(64)));
}

#[test]
fn the_smallest_limits_give_a_legal_move() {
    for limit in ["--depth 1", "--nodes 1", "--movetime 1", "--movetime 0", "--level 1"] {
        for algorithm in ["alphabeta", "mcts"] {
            let answer = answer(&format!("analyze {limit} --algorithm {algorithm}"), "f5");
            assert!(["d6", "f4", "f6"].contains(&answer["move"].as_str().unwrap()));
        }
    }
}

#[test]
fn symmetric_positions_score_alike() {
    let cells: Vec<char> = SMALL_ENDGAME.chars().collect();
    let image = |symmetry: usize| {
        let cell = |square: usize| {
            let square = square ^ [0, 7, 56, 63][symmetry % 4];
            cells[if symmetry < 4 { square } else { square % 8 * 8 + square / 8 }]
        };
        (0..64).map(cell).chain(" O\n".chars()).collect::<String>()
    };
    for command in ["analyze --depth 1", "solve"] {
        let answers = answers(command, (0..8).map(image).collect::<String>());
        assert_eq!(column(&answers, "score"), json!(vec![&answers[0]["score"]; 8]));
    }
}

#[test]
fn an_answer_does_not_depend_on_the_lines_before_it() {
    let (game, earlier) = (game_of(20, 2), game_of(19, 2));
    for limit in ["--nodes 20000", "--depth 5", "--algorithm mcts --nodes 300"] {
        let answers = answers(&format!("analyze {limit}"), format!("{game}\n{earlier}\n{game}"));
        let answers = without(&["line", "seconds"], answers);
        assert_eq!(answers[0], answers[2]);
    }
}

#[test]
fn mcts_reports_visits_and_win_rates() {
    let answer = answer("analyze --algorithm mcts --nodes 500 --multipv all", "f5");
    assert_eq!(moves(&answer).len(), 3);
    for entry in moves(&answer) {
        assert!((1..=500).contains(&entry["visits"].as_u64().unwrap()));
        assert!((0.0..=100.0).contains(&entry["win_rate"].as_f64().unwrap()));
    }
}

#[test]
fn estimates_are_measured_against_known_scores_and_only_proofs_can_miss() {
    let input = format!("{SMALL_ENDGAME}; B7:+0; H2:-2;\n{SMALL_ENDGAME}; H2:+6; B7:+0;");
    assert_eq!(run("analyze --depth 2", &input).status, Some(0));
    let proven = run("analyze --depth 7 --confidence 100", &input);
    assert!(proven.stdout.contains("mean error 3.00 discs, a best move in 1 of 2 (50.0%)"));
    assert_eq!(proven.status, Some(1));
}

#[test]
fn shards_merge_by_line_into_a_single_run() {
    let input = "f5\n\nf5d6\n\nbad\n(;GM[2];B[dc])(;GM[2];B[cd])\n% note\nf5f6\nf5f4\n";
    let output = |flags: &str| {
        without(&["seconds"], run(&format!("analyze --json --depth 5{flags}"), input).json())
    };
    let shards = [1, 2, 3].map(|part| output(&format!(" --shard {part}/3")));
    assert_eq!(shards.each_ref().map(Vec::len), [3, 2, 2]);
    let mut merged = shards.concat();
    merged.sort_by_key(|answer| answer["line"].as_u64());
    assert_eq!(merged, output(""));
}

#[test]
fn under_mcts_each_column_has_one_meaning() {
    let command = "analyze --algorithm mcts --nodes 500 --multipv all";
    let (table, answer) = (run(command, "f5").stdout, answer(command, "f5"));
    let end = table.find("visits").unwrap() + "visits".len();
    let visits =
        table.lines().skip(1).map(|row| row[..end].rsplit(' ').next()?.parse::<u64>().ok());
    assert_eq!(json!(visits.collect::<Vec<_>>()), column(moves(&answer), "visits"));
    assert_eq!(answer["confidence"], Value::Null);
}

#[test]
fn every_scored_move_has_its_line() {
    for entry in moves(&answer("analyze --depth 4 --multipv all", "f5d6")) {
        assert!(entry["pv"][0] == entry["move"] && entry["pv"][1].is_string(), "{entry}");
        assert!(
            format!("f5d6{}", joined(&entry["pv"])).parse::<outflank::formats::Record>().is_ok()
        );
    }
}

#[test]
fn a_ply_picks_one_moment_of_each_game() {
    let rows = run("analyze --depth 1 --json --ply 2", "f5d6c3d3\nf5\nf5d6").json();
    let position = &answer("analyze --depth 1", "f5d6")["position"];
    assert_eq!(column(&rows, "position"), json!([position, null, position]));
    assert_eq!(rows[1], json!({"line": 2, "error": "there is no ply 2; the game has 1"}));
}

#[test]
fn every_result_has_a_range_and_chances_and_a_proof_has_no_doubt() {
    for flags in ["--depth 4", "--nodes 300 --algorithm mcts"] {
        let answer = answer(&format!("analyze --multipv 2 {flags}"), "f5d6c3");
        assert_eq!(answer["range"], moves(&answer)[0]["range"]);
        for result in moves(&answer) {
            let [low, high] = [0, 1].map(|end| result["range"][end].as_f64().unwrap());
            assert!(
                low < high && (low - 1.0..=high + 1.0).contains(&result["score"].as_f64().unwrap())
            );
            let chances =
                ["win", "draw", "loss"].map(|key| result["chances"][key].as_f64().unwrap());
            assert!((chances.iter().sum::<f64>() - 100.0).abs() < 1e-9, "{result}");
        }
    }
    let proof = answer("solve", SMALL_ENDGAME);
    let sure = (json!([0, 0]), json!({"win": 0, "draw": 100, "loss": 0}));
    assert_eq!((&proof["range"], &proof["chances"]), (&sure.0, &sure.1));
}

#[test]
fn a_level_caps_the_other_limits_but_a_commands_default_level_does_not() {
    let depth = |words: &str| answers(words, "e6f4c3").last().unwrap()["depth"].clone();
    assert_eq!(depth("analyze --level 3 --depth 8"), 3);
    assert_eq!(depth("analyze --level 3 --movetime 3600000"), 3);

    let mut review = outflank::Settings::new(outflank::Purpose::Review);
    review.set("depth", "14").unwrap();
    assert_eq!(review.options().level, None);
}
