//! The FFO endgame tests and the WTHOR games of the Fédération Française d'Othello.

use super::*;
use crate::common::public_data;

/// In FFO 31 the published list has -30 for g1. White's reply h1 wins by 32, as a plain alpha-beta
/// search with no table and none of this engine's code confirms.
const ERRATUM: (&str, &str) = ("G2:-16; G1:-30; G8:-32;", "G2:-16; G1:-32; G8:-32;");

/// Compares by itself, so that a fault in the program's own check cannot hide a wrong score.
fn every_move_has_its_known_score(file: &str) {
    let text = std::fs::read_to_string(public_data(file)).unwrap().replace(ERRATUM.0, ERRATUM.1);
    let problems: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let answers = answers("solve --multipv all --threads 2 --hash 256", &text);
    assert_eq!(answers.len(), problems.len());
    for (answer, problem) in answers.iter().zip(problems) {
        let as_obf = |entry: &Value| {
            format!("{}:{:+}", entry["move"].as_str().unwrap(), entry["score"].as_i64().unwrap())
        };
        let mut found: Vec<_> = moves(answer).iter().map(as_obf).collect();
        let mut known: Vec<_> =
            problem.split(';').skip(1).map(|entry| entry.trim().to_lowercase()).collect();
        known.retain(|entry| !entry.is_empty());
        found.sort();
        known.sort();
        assert_eq!((found, answer["exact"].as_bool()), (known, Some(true)));
    }
}

#[test]
#[ignore = "needs the public data"]
fn ffo_1_to_19() {
    every_move_has_its_known_score("problems/fforum-1-19.obf");
}

#[test]
#[ignore = "needs the public data"]
fn ffo_20_to_39() {
    every_move_has_its_known_score("problems/fforum-20-39.obf");
}

#[test]
#[ignore = "needs the public data"]
fn the_wipe_out_of_ffo_59_is_cheap() {
    let problems = std::fs::read_to_string(public_data("problems/fforum-40-59.obf")).unwrap();
    let answer = answer("solve --threads 1", problems.lines().nth(19).unwrap());
    assert_eq!(answer["score"].as_i64(), Some(64));
    assert!(answer["nodes"].as_u64().unwrap() < 5_000_000, "{answer}");
}

#[test]
#[ignore = "needs the public data"]
fn every_wthor_game_replays_and_each_finished_one_ends_with_its_recorded_score() {
    let (mut games, mut finished) = (0, 0);
    for file in std::fs::read_dir(public_data("games")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let black_discs: Vec<_> = bytes[16..].chunks(68).map(|game| i64::from(game[6])).collect();
        let answers = answers("analyze --depth 1", &bytes);
        assert_eq!(answers.len(), black_discs.len());
        games += answers.len();
        for (answer, discs) in answers.iter().zip(black_discs) {
            if answer["move"].is_null() {
                assert_eq!(score_for_black(answer), 2 * discs - 64, "{answer}");
                finished += 1;
            }
        }
    }
    eprintln!("{games} games, {finished} of them finished");
    assert!(finished > games / 2);
}

#[test]
#[ignore = "needs the public data"]
fn every_wthor_game_comes_back_unchanged_through_each_format() {
    let mut games = 0;
    for file in std::fs::read_dir(public_data("games")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        // The moves are decoded here, so that a fault of the reader cannot cancel out.
        let square = |code: &u8| format!("{}{}", char::from(b'a' + code % 10 - 1), code / 10);
        let moves = |game: &[u8]| game[8..].iter().filter(|&&code| code > 0).map(square).collect();
        let transcripts: Vec<String> = bytes[16..].chunks(68).map(moves).collect();
        let whole = convert("--to json", &bytes);
        for format in ["transcript", "ggf", "sgf", "pgn", "json"] {
            let written = convert(&format!("--to {format}"), &bytes);
            assert!(convert("--to transcript", &written).lines().eq(&transcripts), "{format}");
            assert!(format == "transcript" || convert("--to json", &written) == whole, "{format}");
        }
        games += transcripts.len();
    }
    eprintln!("{games} games");
    assert!(games > 0);
}

#[test]
#[ignore = "needs the public data"]
fn what_other_programs_save_is_read_in_every_encoding() {
    let table = std::fs::read_to_string(public_data("saved/expected.tsv")).unwrap();
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert!(!rows.is_empty());
    for (file, expected) in rows {
        let text = std::fs::read_to_string(public_data("saved").join(file)).unwrap();
        let (windows, marked) = (text.replace('\n', "\r\n"), format!("\u{feff}{text}"));
        let utf16 =
            |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
        let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
        for bytes in [text.into_bytes(), windows.into(), marked.into(), little, big] {
            let run = run("analyze --depth 1 --json", bytes);
            let rows = run.json();
            let positions: Vec<_> =
                rows.iter().filter_map(|row| row["position"].as_str()).collect();
            let expected = if expected == "refused" { ("", 1) } else { (expected, 0) };
            assert_eq!((positions.join("|").as_str(), run.status.unwrap()), expected, "{file}");
        }
    }
}
