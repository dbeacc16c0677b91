use serde_json::json;

use super::*;
use crate::common::{FORCED_PASS, SMALL_ENDGAME};

#[test]
fn an_answer_has_the_documented_keys_and_whole_scores() {
    let answer = answer("solve", SMALL_ENDGAME);
    let keys: Vec<_> = answer.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(
        keys.join(" "),
        "line position move score exact range chances depth confidence nodes seconds pv moves"
    );
    assert_eq!(answer["pv"][0], "b7");
    let draw = json!({"win": 0, "draw": 100, "loss": 0});
    let expected = json!({"line": 1, "position": SMALL_ENDGAME, "move": "b7", "score": 0,
        "exact": true, "range": [0, 0], "chances": draw, "depth": 7, "confidence": 100,
        "moves": [{"move": "b7", "score": 0, "exact": true, "range": [0, 0], "chances": draw,
            "pv": answer["pv"]}]});
    assert_eq!(without(&["nodes", "seconds", "pv"], vec![answer]), [expected]);
}

#[test]
fn every_move_gets_its_score() {
    let answer = answer("solve --multipv all", SMALL_ENDGAME);
    assert_eq!(column(moves(&answer), "score"), json!([0, -2, -2, -4, -22]));
}

#[test]
fn a_forced_pass_is_not_the_end() {
    let answer = answer("solve", FORCED_PASS);
    assert_eq!((&answer["move"], &answer["score"]), (&json!("pass"), &json!(-48)));
}

#[test]
fn a_finished_game_has_no_move_and_its_exact_score() {
    for command in ["solve", "solve --wld", "analyze", "analyze --algorithm mcts"] {
        let answer = answer(command, WIPEOUT);
        let facts = ["move", "score", "exact", "pv", "moves"].map(|key| answer[key].clone());
        assert_eq!(json!(facts), json!([null, -64, true, [], []]));
    }
}

#[test]
fn known_scores_are_checked_and_a_miss_is_named() {
    for (flags, known, correct, complaint) in [
        ("", "B7:+0; H2:-2;", json!(true), ""),
        ("", "H2:-2;", json!(null), ""),
        ("", "B7:+2;", json!(false), "line 1: missed: b7 scores +0, but its known score is +2"),
        ("", "H2:+2;", json!(false), "h2, known to score +2, is better than b7 at +0"),
        ("", "B7:+0; C7:-20;", json!(true), ""),
        (" --multipv all", "B7:+0; C7:-20;", json!(false), "c7 scores -22"),
        (" --wld --multipv all", "B7:+0; C7:-22;", json!(true), ""),
        (" --wld --multipv all", "C7:+0;", json!(false), "c7 scores <="),
        (" --depth 2", "B7:+40;", json!(null), ""),
    ] {
        let run =
            run(&format!("solve --json{flags}"), format!("{SMALL_ENDGAME}; {known}\n{WIPEOUT}"));
        assert_eq!(column(&run.json(), "correct"), json!([correct, null]), "{known}");
        assert_eq!(run.status, Some(i32::from(correct == false)));
        assert!(run.stderr.contains(complaint) && run.stderr.is_empty() == complaint.is_empty());
    }
}

#[test]
fn win_loss_draw_never_calls_a_bound_exact() {
    let endgames: Vec<_> = (1..9).map(|rotation| game_of(48, rotation)).collect();
    let endgames = format!("{SMALL_ENDGAME}\n{FORCED_PASS}\n{}", endgames.join("\n"));
    for (quick, full) in answers("solve --wld", &endgames).iter().zip(answers("solve", &endgames)) {
        let (bound, truth) = (quick["score"].as_i64().unwrap(), full["score"].as_i64().unwrap());
        assert_eq!(quick["outcome"], ["loss", "draw", "win"][(truth.signum() + 1) as usize]);
        assert_eq!(quick["exact"], quick["bound"].is_null());
        match quick["bound"].as_str() {
            Some("lower") => assert!(truth >= bound),
            Some("upper") => assert!(truth <= bound),
            _ => assert_eq!(truth, bound),
        }
    }
}

#[test]
fn a_result_says_its_confidence_and_whether_it_is_exact() {
    let endgame = game_of(45, 3);
    for (flags, confidence) in [
        ("--confidence 73", 73),
        ("--endgame-confidence 95%", 95),
        ("--confidence 100", 100),
        ("--confidence 73 --endgame-confidence 100", 100),
    ] {
        let answer = answer(&format!("solve {flags}"), &endgame);
        assert_eq!((&answer["confidence"], &answer["depth"]), (&json!(confidence), &json!(15)));
        assert_eq!(answer["exact"], confidence == 100);
    }
}

#[test]
fn stepping_back_and_forth_gives_the_scores_of_a_fresh_process() {
    let steps = [46, 48, 47, 46, 50, 47].map(|length| game_of(length, 2));
    let together = answers("solve --threads 4 --hash 1", steps.join("\n"));
    let alone = steps.map(|step| answer("solve", &step));
    assert_eq!(column(&together, "score"), column(&alone, "score"));
}

#[test]
fn people_get_a_table_with_totals() {
    let run = run("solve", format!("{SMALL_ENDGAME}; B7:+0;\n{FORCED_PASS}; PS:-46;\n{WIPEOUT}"));
    let start = |row: &str| row.split_whitespace().take(7).collect::<Vec<_>>().join(" ");
    let rows: Vec<_> = run.stdout.lines().map(start).collect();
    assert_eq!(
        rows[..3],
        [
            "line empties move score known depth confidence",
            "1 7 b7 +0 +0 7 exact",
            "2 2 pass -48 -46 2 exact"
        ]
    );
    assert!(rows[3].starts_with("3 51 none -64") && rows[4].starts_with("total"));
    assert_eq!((rows[5].as_str(), run.status), ("Known scores: 1 right, 1 missed.", Some(1)));
}

#[test]
fn a_solve_that_is_cut_short_says_so() {
    assert!(
        run("solve --nodes 1000", "f5").stdout.contains("Not solved within the limits: 1 of 1")
    );
    assert_eq!(answer("solve --wld --nodes 1000", "f5")["outcome"], Value::Null);
}

#[test]
fn a_solve_that_ends_below_its_confidence_is_not_solved_and_not_checked() {
    let position = game_of(38, 3).parse::<outflank::Game>().unwrap().position();
    let line = format!("{position}; {}:+64;", position.legal_moves()[0]);
    // Somewhere among these limits it has reached the end, but only with pruning.
    let mut attempts = (10..24).map(|power| format!("solve --nodes {}", 1 << power));
    let is_pruned = |command: &String| {
        let answer = run(&format!("{command} --json"), &line).json().remove(0);
        answer["depth"] == position.empties() && answer["exact"] == false
    };
    let command = attempts.find(is_pruned).unwrap();
    let answer = answer(&command, &line);
    assert_eq!((&answer["solved"], &answer["correct"]), (&json!(false), &Value::Null));
    let table = run(&command, &line).stdout;
    assert!(table.contains("(not solved)") && table.contains("0 right, 0 missed, 1 not checked"));
}

#[test]
#[cfg(unix)]
fn an_interrupt_gives_the_best_finished_result_and_marks_it() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    for command in ["solve", "analyze --depth 50"] {
        let mut program = Command::new(common::PROGRAM);
        program.args(command.split(' ')).args(["-", "--json", "--threads", "1"]);
        let mut child = program
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The input stays open, as a terminal's does.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(format!("{SMALL_ENDGAME}\nf5d6\nf5f6\n").as_bytes()).unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut rows = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        assert_eq!(rows.next().unwrap()["interrupted"], Value::Null);
        std::thread::sleep(std::time::Duration::from_millis(500));
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();

        let [row] = Vec::from_iter(rows).try_into().unwrap();
        assert!(row["interrupted"] == true && row["exact"] == false && row["move"].is_string());
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}
