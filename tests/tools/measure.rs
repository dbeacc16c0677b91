use serde_json::Value;

use super::Folder;

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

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
        "tune --depth 9 --positions 20 --sample-size 10 --confidence 50 --threads 1 --json";
    let rows = folder.run(&format!("{command} --max-loss 0 --plot @tune.svg")).json();
    assert!(number(&rows[0], "mean_loss") > 0.0);
    assert_eq!(rows[1]["recommended"], 100);
    assert!(String::from_utf8(folder.read("tune.svg")).unwrap().contains("Speed against error"));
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

#[test]
fn every_technique_short_of_probcut_returns_the_minimax_score() {
    let folder = Folder::new();
    for goal in ["--depth 4", "--solve"] {
        let command =
            format!("compare {goal} --positions 4 --simulations 200 --json --plot @compare.svg");
        let rows = folder.run(&command).json();
        let names: Vec<_> = rows.iter().map(|row| row["technique"].as_str().unwrap()).collect();
        let expected = "minimax branch-and-bound alphabeta ordering table stability \
            probcut-99 probcut-73 mcts-flat mcts-ucb1";
        assert_eq!(names.join(" "), expected);
        for row in &rows[..6] {
            assert_eq!([number(row, "same_score"), number(row, "same_move")], [100.0; 2], "{row}");
        }
        assert!(rows[..3].is_sorted_by(|a, b| number(a, "nodes") > number(b, "nodes")));
        assert!(number(&rows[4], "nodes") < number(&rows[3], "nodes"));
    }
    assert!(String::from_utf8(folder.read("compare.svg")).unwrap().contains("ucb1-tuned"));
}

#[test]
fn compare_leaves_out_rows_that_cannot_finish() {
    let run = Folder::new()
        .run("compare --depth 5 --positions 2 --simulations 10 --node-limit 9000 --json");
    assert!(run.stderr.contains("minimax is left out"), "{run:?}");
    assert!(!run.stdout.contains("minimax") && run.stdout.contains("stability"));
}

#[test]
fn bench_counts_the_same_nodes_on_the_portable_kernel() {
    let nodes = |kernel| {
        let output = Folder::new().run(&format!("bench --kernel {kernel}")).stdout;
        let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
        assert!(matches!(words[..], [_, "nodes", _, "nps"]), "{output}");
        words[0].parse::<u64>().unwrap()
    };
    assert_eq!(nodes("auto"), nodes("portable"));
}
