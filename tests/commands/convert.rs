use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use super::*;
use crate::common::{BEFORE_PASS, SMALL_ENDGAME};

#[test]
fn games_and_names_come_back_through_each_format() {
    let name = r#"[a-c\[\]"\\(){};%É名]([a-c \[\]"\\;]{0,6}[z\]\\"])?"#;
    let game = (name, name, 0..=60_usize, 0..9_usize, -32..=32);
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() };
    let games = prop::collection::vec(game, 200).new_tree(&mut TestRunner::new(config));
    let rows: Vec<_> = (games.unwrap().current().into_iter())
        .map(|(black, white, length, rotation, half)| {
            json!({"black": black, "white": white, "event": black, "date": "2024-05-06",
                "start": "startpos", "moves": game_of(length, rotation), "score": 2 * half})
        })
        .collect();
    let whole = convert("--to json", json!(rows).to_string());
    let read: Vec<Value> = whole.lines().map(|line| line.parse().unwrap()).collect();
    for key in ["black", "white", "event", "date", "moves"] {
        assert_eq!(column(&read, key), column(&rows, key));
    }
    for format in ["ggf", "sgf", "pgn", "json"] {
        let back = convert("--to json", convert(&format!("--to {format}"), &whole));
        // PGN has its own spelling of a date.
        assert_eq!(back.replace("2024.05.06", "2024-05-06"), whole);
    }
}

#[test]
fn known_scores_and_a_set_up_start_are_kept() {
    let problem = format!("{SMALL_ENDGAME}; B7:+0; C7:-22;\n");
    assert_eq!(convert("--to obf", convert("--to json", &problem)), problem);
    let game = format!("{SMALL_ENDGAME} b7b8\n");
    assert_eq!(convert("--to transcript", convert("--to json", &game)), game);
}

#[test]
fn a_game_is_cut_by_ply_or_by_empty_squares() {
    let games = format!("{BEFORE_PASS}b2\nf5d6");
    assert_eq!(convert("--to transcript --ply 3", &games), "f5d6c5\n");
    assert_eq!(convert("--to transcript --ply 0", &games), "startpos\nstartpos\n");
    assert_eq!(convert("--to transcript --empties 58", &games), "f5d6\nf5d6\n");
    assert_eq!(convert("--to transcript --empties 26", &games), format!("{BEFORE_PASS}pa\n"));
    let run = common::run(&["convert", "f5", "--to", "obf", "--empties", "20"], "");
    assert!(run.stdout.is_empty() && run.stderr.contains("left out 1 "), "{run:?}");
}

#[test]
fn repeats_are_dropped_under_symmetry() {
    // The last two reach one position by different orders.
    let games = "f5d6\ne6f4\nc4e3\nd3c5\nf5f6\nf5d6c3d3c4\nf5d6c4d3c3";
    assert_eq!(convert("--to transcript --unique", games), "f5d6\nf5f6\nf5d6c3d3c4\nf5d6c4d3c3\n");
    assert_eq!(convert("--to obf --unique", games).lines().count(), 3);
    assert_eq!(convert("--to transcript --ply 1 --unique", games), "f5\n");
}

#[test]
fn a_player_is_picked_by_the_whole_name_and_a_bad_record_costs_no_other() {
    let games = "black,white,moves\nÉa,x,f5\nx,éA,d3\nÉab,x,c4\nx,x,a1\n";
    let pick = |name| common::run(&["convert", "-", "--to", "transcript", "--player", name], games);
    let run = pick("éa");
    assert_eq!((run.stdout.as_str(), run.status), ("f5\nd3\n", Some(1)));
    assert!(run.stderr.contains("line 5: ply 1: a1 is illegal"));
    assert!(pick("ab").stderr.contains("no game of \"ab\"; it has [\"Éab\"]"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let mut command = std::process::Command::new(common::PROGRAM);
    command
        .args(["convert", "f5", "--to", "sgf"])
        .stdout(std::fs::File::create("/dev/full").unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(1));
}

#[test]
fn what_a_format_cannot_hold_is_named_once() {
    let games = "(;GM[2]RO[4];B[dc]C[Hm](;W[cc])(;W[ec]))\n".repeat(3);
    let stderr = |format| common::run(&["convert", "-", "--to", format], &games).stderr;
    assert_eq!(stderr("ggf"), "outflank: ggf cannot hold: Round, variations\n");
    assert_eq!(["sgf", "pgn", "json"].map(stderr), ["", "", ""]);
}

#[test]
fn the_exact_scores_of_a_solve_become_known_scores() {
    let obf = |flags: &[&str]| {
        let words = [flags, &["--json", "--multipv", "all", "--", SMALL_ENDGAME]].concat();
        convert("--to obf", common::run(&words, "").stdout)
    };
    let solved = obf(&["solve"]);
    assert!(solved.contains("O; B7:+0; ") && solved.contains(" C7:-22;"), "{solved}");
    assert_eq!(obf(&["analyze", "--depth", "1"]), format!("{SMALL_ENDGAME};\n"));
    assert!(!obf(&["solve", "--wld"]).contains("C7"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_output_may_not_be_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("games"), folder.path().join("link"));
    std::fs::write(&path, "f5d6c3\nd3c3\n").unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    for input in [&path, &link, folder.path()] {
        let stdout = std::fs::File::options().write(true).open(&path).unwrap();
        let mut command = std::process::Command::new(common::PROGRAM);
        command.args(["convert", "--to", "transcript", "--game", "2"]).arg(input).stdout(stdout);
        assert_eq!(command.output().unwrap().status.code(), Some(1));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "f5d6c3\nd3c3\n");
    }
}
