use super::{Folder, number};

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
fn bench_counts_the_nodes_of_its_signature_on_any_kernel() {
    let nodes = |kernel| {
        let output = Folder::new().run(&format!("bench --kernel {kernel}")).stdout;
        let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
        assert!(matches!(words[..], [_, "nodes", _, "nps"]), "{output}");
        words[0].parse::<u64>().unwrap()
    };
    let signature: u64 = include_str!("../../src/bench/signature.txt").trim().parse().unwrap();
    let advice = "a change that is meant to alter the search updates src/bench/signature.txt";
    assert_eq!([nodes("auto"), nodes("portable")], [signature; 2], "{advice}");
}

#[test]
fn no_output_replaces_the_positions() {
    let folder = Folder::new();
    folder.write("positions.svg", "f5d6\n");
    for command in
        ["tune --overwrite --samples", "tune --overwrite --out", "tune --plot", "compare --plot"]
    {
        folder.refuses(&format!("{command} @positions.svg @positions.svg --depth 1"), "an input");
        assert_eq!(folder.read("positions.svg"), b"f5d6\n");
    }
}

#[test]
fn more_positions_than_are_held_are_refused() {
    let folder = Folder::new();
    folder.write("many", "f5\n".repeat(1_000_001));
    folder.refuses("compare @many", "more than 1000000 positions");
    folder.run("compare @many --positions 1 --depth 1 --simulations 1");
}

#[test]
#[cfg(unix)]
fn an_interrupted_comparison_gives_the_rows_that_it_has() {
    let command = "compare --positions 1 --depth 2 --simulations 999999999999 --hash 1";
    let (status, table) = Folder::new().interrupt(command, "technique");
    assert!(status == Some(130) && table.contains("minimax") && !table.contains("mcts"), "{table}");
}
