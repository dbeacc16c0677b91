use serde_json::{Value, json};

use super::common::SMALL_ENDGAME;
use super::{Folder, number};

#[test]
fn the_stated_confidence_is_near_the_measured_one() {
    let command = "tune --depth 8 --positions 24 --sample-size 3000 --confidence 60,90,100 --threads 1 --json";
    let rows = Folder::new().run(command).json();
    for row in &rows {
        // So few positions are good to some 3 points.
        assert!((number(row, "within_margin") - number(row, "confidence")).abs() < 8.0, "{row}");
    }
    assert!(rows.is_sorted_by(|low, high| number(low, "nodes") < number(high, "nodes")));
    assert!(number(&rows[0], "wrong_cuts") > number(&rows[1], "wrong_cuts"));
    assert_eq!([number(&rows[2], "mean_error"), number(&rows[2], "same_move")], [0.0, 100.0]);
}

#[test]
fn anyone_can_check_the_samples() {
    let folder = Folder::new();
    let command =
        "tune --depth 8 --positions 4 --sample-size 25 --confidence 73 --json --samples @nodes";
    let row = folder.run(command).json().remove(0);
    let text = String::from_utf8(folder.read("nodes")).unwrap();
    let mut within = 0.0;
    for sample in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        folder.write("position", sample["position"].as_str().unwrap());
        let check =
            format!("analyze @position --depth {} --confidence 100 --json", sample["depth"]);
        let score = number(&folder.run(&check).json()[0], "score");
        assert_eq!(score, number(&sample, "score"));
        within += f64::from((number(&sample, "low")..=number(&sample, "high")).contains(&score));
    }
    assert_eq!((text.lines().count(), 4.0 * within), (25, number(&row, "within_margin")));
    folder.refuses(command, "--overwrite");
}

#[test]
fn tune_names_a_confidence_within_the_loss_and_draws_a_plot() {
    let folder = Folder::new();
    let command =
        "tune --depth 8 --positions 30 --sample-size 10 --confidence 50 --threads 1 --json";
    let rows = folder.run(&format!("{command} --max-loss 0 --plot @tune.svg")).json();
    assert!(number(&rows[0], "mean_loss") > 0.0);
    assert_eq!(rows[1]["recommended"], 100);
    assert!(String::from_utf8(folder.read("tune.svg")).unwrap().contains("Best: 100; good:"));
}

#[test]
fn tune_measures_solves_against_exact_scores() {
    let command =
        "tune --solve --positions 2 --sample-size 20 --confidence 73,100 --threads 1 --json";
    let rows = Folder::new().run(command).json();
    assert!(number(&rows[0], "nodes") < number(&rows[1], "nodes"));
    assert!(number(&rows[0], "within_margin") > 0.0);
}

#[test]
fn a_confidence_outside_the_range_is_refused() {
    for confidence in ["0.73", "101", "NaN"] {
        Folder::new().refuses(&format!("tune --confidence {confidence}"), "50 to 100");
    }
}

/// The rows of a run, and its advice.
fn rows_and_advice(folder: &Folder, command: &str) -> (Vec<Value>, Value) {
    let mut rows = folder.run(&format!("{command} --json")).json();
    let advice = rows.pop().unwrap();
    for row in &rows {
        let key = if row["games"].is_null() { "mean_loss" } else { "elo" };
        let end = |side: usize, open: f64| row[format!("{key}_95")][side].as_f64().unwrap_or(open);
        let interval = end(0, f64::NEG_INFINITY)..=end(1, f64::INFINITY);
        assert!(row[key].as_f64().is_none_or(|value| interval.contains(&value)), "{row}");
    }
    folder.run(&format!("analyze f5 --depth 1 {}", advice["advice"].as_str().unwrap()));
    (rows, advice)
}

/// The positions with `empties` empty squares in the first `count` built-in games.
fn positions(count: usize, empties: usize) -> String {
    let games = include_str!("../../src/bench/games.txt").lines().take(count);
    games.map(|game| format!("{}\n", &game[..2 * (60 - empties)])).collect()
}

fn sampled(folder: &Folder, command: &str) -> Vec<Value> {
    folder.run(&format!("{command} --threads 1 --samples @nodes --overwrite"));
    String::from_utf8(folder.read("nodes"))
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect()
}

#[test]
fn a_solve_samples_only_its_own_nodes() {
    let samples =
        sampled(&Folder::new(), "tune --solve --positions 1 --sample-size 30 --confidence 73");
    assert_eq!(samples.len(), 30);
    for sample in samples {
        assert_eq!(sample["depth"], sample["position"].as_str().unwrap().matches('-').count());
    }
}

#[test]
fn the_sample_depth_keeps_shallow_nodes_out() {
    let (folder, command) =
        (Folder::new(), "tune --depth 8 --positions 2 --sample-size 9 --confidence 73");
    let shallowest = |flags: &str| {
        let samples = sampled(&folder, &format!("{command}{flags}"));
        samples.iter().map(|sample| sample["depth"].as_u64().unwrap()).min().unwrap()
    };
    assert!(shallowest("") < 5 && shallowest(" --sample-depth 5") == 5);
    assert!(folder.run(&format!("{command} --sample-depth 20")).stderr.contains("of depth 20"));
}

#[test]
fn the_loss_at_equal_cost_is_what_anyone_finds_with_analyze_and_solve() {
    let folder = Folder::new();
    folder.write("endgames", positions(48, 16));
    let exact = folder.run("solve @endgames --multipv all --json").json();
    let (rows, _) =
        rows_and_advice(&folder, "tune @endgames --nodes 300 --confidence 50,100 --sample-size 0");
    for row in &rows {
        let command = format!(
            "analyze @endgames --nodes 300 --threads 1 --json --confidence {}",
            row["confidence"]
        );
        let losses = folder.run(&command).json().into_iter().zip(&exact).map(|(found, exact)| {
            let line = exact["moves"]
                .as_array()
                .unwrap()
                .iter()
                .find(|line| line["move"] == found["move"]);
            number(exact, "score") - number(line.unwrap(), "score")
        });
        let loss = losses.sum::<f64>() / 48.0;
        assert!(loss > 0.0 && (loss - number(row, "mean_loss")).abs() < 1e-4, "{loss} {row}");
    }
}

#[test]
fn known_scores_stand_in_for_the_reference() {
    let folder = Folder::new();
    // These scores are made up, so that the best move, b7, seems to lose 10 discs.
    folder.write("known", format!("{SMALL_ENDGAME}; c7:+10; b7:+0; h2:-2; g8:-2; c8:-4;"));
    let (rows, advice) = rows_and_advice(&folder, "tune @known --movetime 60000");
    assert!(rows.len() == 4 && rows.iter().all(|row| row["mean_loss"] == 10.0), "{rows:?}");
    let note = "this changes nothing: the best is 73, and the data cannot tell 60 to 99 apart";
    let expected = json!({
        "advice": "--confidence 73", "changes": false, "decisive": false, "good": [60, 99],
        "note": note, "best": 73, "recommended": 73,
    });
    assert_eq!(advice, expected);
}

#[test]
fn pruning_reaches_deeper_at_equal_cost_and_threads_change_no_figure() {
    let folder = Folder::new();
    let command = "tune --nodes 2000 --positions 16 --confidence 60,100 --sample-size 50";
    let [one, three] = [1, 3].map(|threads| {
        let (mut rows, _) = rows_and_advice(&folder, &format!("{command} --threads {threads}"));
        rows.iter_mut().for_each(|row| row["seconds"] = Value::Null);
        rows
    });
    assert_eq!(one, three);
    assert!(number(&one[0], "depth") > number(&one[1], "depth") + 1.0, "{one:?}");
}

#[test]
fn every_way_of_measuring_splits_by_phase_and_advises_a_schedule() {
    let folder = Folder::new();
    for way in
        ["--nodes 500 --positions 9", "--depth 4 --positions 9", "--nodes 200 --games 2 --hash 1"]
    {
        let command =
            format!("tune {way} --confidence 60,90 --sample-size 9 --by-phase --plot @plot.svg");
        let (rows, advice) = rows_and_advice(&folder, &command);
        let keys = rows.iter().map(|row| format!("{} {}", row["empties"], row["confidence"]));
        let phases = ["[60,45]", "[44,30]", "[29,1]"];
        assert!(keys.eq(phases.iter().flat_map(|phase| [60, 90].map(|p| format!("{phase} {p}")))));
        let schedule = advice["advice"].as_str().unwrap().split([' ', ',']);
        let steps = schedule.map(|word| word.split(':').next().unwrap());
        assert!(steps.eq(["--confidence-schedule", "60", "44", "29"]), "{advice}");
        assert!(
            String::from_utf8(folder.read("plot.svg")).unwrap().contains("44-30 empty squares")
        );
        assert_eq!(advice["phases"][1]["empties"], json!([44, 30]));
    }
    let text = folder.run("tune f5 --nodes 500 --by-phase").stdout;
    let advice = text.lines().last().unwrap();
    assert!(
        advice.starts_with("--confidence-schedule 60:73,44:73,29:73   # this changes nothing")
            && advice.contains("nothing was measured at 29-1 empty squares"),
        "{advice}"
    );
}

#[test]
fn a_few_games_leave_the_baseline_in_place() {
    // From an endgame a long clock takes no time, and no load makes it run out.
    let folder = Folder::new();
    folder.write("opening", positions(1, 16));
    let command = "tune @opening --tc 600 --games 2 --confidence 60,99 --baseline 90 --hash 1";
    let (rows, advice) = rows_and_advice(&folder, command);
    assert!(rows.len() == 2 && rows.iter().all(|row| row["games"] == 2), "{rows:?}");
    assert!(rows.iter().all(|row| number(row, "samples") > 0.0), "{rows:?}");
    assert!(advice["advice"] == "--confidence 90" && advice["decisive"] == false, "{advice}");
}

#[test]
fn games_drop_a_setting_that_has_lost_and_measure_their_own_cuts() {
    let command = "tune --nodes 1000 --games 2000 --confidence 73,100 --hash 1";
    let (rows, advice) = rows_and_advice(&Folder::new(), command);
    assert!(rows[1]["dropped"] == true && number(&rows[1], "games") < 2000.0, "{rows:?}");
    assert!(advice["decisive"] == true && advice["good"][1].as_f64() < Some(100.0), "{advice}");
    assert!(number(&rows[0], "samples") > 50.0, "{rows:?}");
    assert!((number(&rows[0], "within_margin") - 73.0).abs() < 15.0, "{rows:?}");
}

#[test]
fn every_budget_reports_the_measured_percentage_also_of_deep_nodes() {
    for budget in ["--depth 9 --positions 2", "--nodes 50000 --positions 2", "--depth 9 --games 2"]
    {
        let command = format!("tune {budget} --confidence 73 --sample-size 20 --hash 1 --json");
        let row = Folder::new().run(&command).json().remove(0);
        assert!(row["samples"] == 20 && row["deep_samples"] == 2, "{row}");
        assert!(
            row["within_margin"].is_number() && row["deep_within_margin_95"].is_array(),
            "{row}"
        );
    }
}

#[test]
fn the_same_game_is_not_played_again() {
    let run = Folder::new().run("tune f5 --nodes 99 --games 100 --confidence 60 --hash 1 --json");
    assert!(run.json()[0]["games"] == 2 && run.stderr.contains("openings ran out"), "{run:?}");
}

#[test]
fn a_resumed_run_gives_what_an_unbroken_one_does() {
    for judge in ["--positions 40", "--games 40"] {
        let folder = Folder::new();
        let command = format!(
            "tune --nodes 300 {judge} --confidence 60,90 --hash 1 --sample-size 80 --out @run"
        );
        let figures = |flags: &str| {
            let (mut rows, advice) = rows_and_advice(&folder, &format!("{command} {flags}"));
            rows.iter_mut().for_each(|row| row["seconds"] = Value::Null);
            (rows, advice)
        };
        let (unbroken, whole) = (figures("--threads 2"), folder.read("run"));
        let lines = |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').count();
        folder.refuses(&command, "--resume continues it");
        folder.refuses(&format!("{command} --resume --seed 5"), "seed 1, not 5");
        // As a kill might leave it, in the middle of a line.
        folder.write("run", &whole[..whole.len() / 2]);
        assert_eq!(figures("--resume --threads 1"), unbroken);
        let resumed = folder.read("run");
        assert!(resumed.starts_with(&whole[..whole.len() / 3]) && lines(&resumed) == lines(&whole));
        folder.run(&format!("{} --resume", command.replace("40", "50")));
        assert!(folder.read("run").starts_with(&resumed) && folder.read("run") != resumed);
    }
}

#[test]
fn no_other_file_is_taken_for_a_run_to_resume() {
    let folder = Folder::new();
    for text in ["precious", "[1]\n", "{}\n"] {
        folder.write("other", text);
        folder.refuses("tune --depth 1 --out @other --resume", "not the file of a tuning");
        assert_eq!(folder.read("other"), text.as_bytes());
    }
}

#[test]
fn a_budget_and_a_judge_that_do_not_go_together_are_refused_with_the_reason() {
    let folder = Folder::new();
    for (flags, reason) in [
        ("--nodes 9 --depth 4", "cannot be used with"),
        ("--nodes 9 --tc 1", "cannot be used with"),
        ("--nodes 9 --max-loss 1", "the one that loses least"),
        ("--tc 1 --positions 4", "only games can judge a clock"),
        ("--games 2 --solve", "for lost discs"),
        ("--solve --by-phase", "cannot be used with"),
        ("--tc 0", "must start above 0"),
        ("--resume", "--out"),
    ] {
        folder.refuses(&format!("tune {flags}"), reason);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_gives_the_figures_so_far_and_keeps_an_old_plot() {
    let folder = Folder::new();
    // The second position would take years, so the run cannot end before its interrupt.
    folder.write("positions", format!("{SMALL_ENDGAME}\nf5\n"));
    folder.write("old.svg", "precious");
    for (way, rows) in [("--nodes 999999999999", 5), ("--depth 50", 4)] {
        let command = format!("tune @positions {way} --threads 1 --json --plot @old.svg");
        let (status, text) = folder.interrupt(&command, "confidence");
        assert_eq!((status, text.lines().count()), (Some(130), rows), "{text}");
        assert_eq!(text.matches(r#""positions":1,"#).count(), 4);
        assert_eq!(folder.read("old.svg"), b"precious");
    }
}
