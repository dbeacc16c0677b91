//! The files of earlier releases: weights of versions 2 and 3, games of version 1, and a match.

use std::fs;

use outflank::{Engine, Limits, Options, Position, Weights};

use crate::common::run;
use crate::stored;

/// Real weights take 6 MB, so these are made by a formula. Their calibration is all zero.
fn old_weights(version: u8) -> Vec<u8> {
    const HEADS_END: u64 = 47_232;
    const MARGINS_END: u64 = 81_096;
    const ROWS_END: u64 = 6_034_184;
    const ADDED_IN_VERSION_3: usize = 37_878;
    let byte = |at: u64| match (at * 2_654_435_761) >> 13 {
        noise if at < HEADS_END && at.is_multiple_of(4) => (noise % 251) as u8,
        _ if at < MARGINS_END => 0,
        noise => ((noise % 31) as u8).wrapping_sub(15),
    };
    let mut body = Vec::from_iter((0..ROWS_END).map(byte));
    if version == 3 {
        body.splice(MARGINS_END as usize..MARGINS_END as usize, [0; ADDED_IN_VERSION_3]);
    }
    [b"OUTFLNKW", &[version, 0, 0, 0][..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

#[test]
fn weights_give_the_scores_that_they_gave() {
    [2, 3].into_iter().for_each(assert_old_scores);
}

fn assert_old_scores(version: u8) {
    let weights = Weights::from_bytes(&old_weights(version)).unwrap();
    let mut engine = Engine::with_weights(Options::default(), weights.into()).unwrap();
    let mut scores = |transcript: &str| {
        let position: Position = transcript.parse::<outflank::Game>().unwrap().position();
        let report = engine.search(position, Limits::default().depth(1).lines(3));
        Vec::from_iter(report.lines().iter().map(|line| line.score().discs()))
    };
    assert_eq!(scores("f5d6c3"), [-9.34, -12.4, -12.77]);
    assert_eq!(scores("f5d6c5f4d3e3f2c6g5b5a5b4b3c4c3a6a7a3f3e6"), [-0.26, -0.29, -0.38]);
}

#[test]
fn every_training_game_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let (games, out) = (stored("games.bin"), folder.path().join("out.bin"));
    let out_flags = ["--overwrite", "--out", out.to_str().unwrap()];
    let merge = run(&[&["train", "merge", &games][..], &out_flags].concat(), "");
    assert_eq!((merge.status, merge.stderr.as_str()), (Some(0), ""));
    assert!(fs::read(&out).unwrap() == fs::read(&games).unwrap());
    let fit = run(&[&["train", "fit", &games][..], &out_flags].concat(), "");
    assert!(fit.status == Some(0) && fit.stdout.starts_with("12 games, "), "{fit:?}");
}

#[test]
fn a_match_can_be_summed_up_and_resumed() {
    let summary = run(&["match", "--merge", &stored("match.jsonl"), "--json"], "").json();
    let summary = summary.last().unwrap();
    assert_eq!(["wins", "draws", "losses"].map(|key| summary[key].as_u64()), [1, 0, 5].map(Some));

    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read_to_string(stored("match.jsonl")));
    let begun = String::from_iter(whole.unwrap().split_inclusive('\n').take(4));
    let path = folder.path().join("match.jsonl");
    fs::write(&path, &begun).unwrap();
    let words =
        "match --engine name=one depth=1 --engine name=two depth=2 --games 6 --resume --out";
    let resumed = run(&Vec::from_iter(words.split(' ').chain(path.to_str())), "");
    let ended = fs::read_to_string(&path).unwrap();
    assert!(ended.starts_with(&begun) && ended.lines().count() == 6, "{resumed:?}");
}

#[test]
fn the_records_of_release_2_keep_their_names_and_given_moves() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises/release-2/records.txt");
    let games = run(&["convert", path, "--to", "json"], "").json();
    assert_eq!(games.len(), 4);
    for game in games {
        let facts = ["black", "white", "event", "result"].map(|key| game[key].as_str().unwrap());
        assert_eq!(facts, [r"One [a;b] %5B \", "Two \"2\"", "Club", "W+R"]);
        assert_eq!(game["given"], 8);
    }
}

#[test]
fn the_proof_and_the_checkpoint_of_release_3_give_their_score() {
    let stored = |name| format!("{}/tests/promises/release-3/{name}", env!("CARGO_MANIFEST_DIR"));
    let verdict = run(&["verify", &stored("small.proof"), "--json"], "").json().remove(0);
    assert_eq!((verdict["valid"].as_bool(), verdict["score"].as_i64()), (Some(true), Some(-10)));

    let whole = fs::read_to_string(stored("checkpoint.jsonl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint.jsonl");
    fs::write(&path, &whole).unwrap();
    let head: serde_json::Value = serde_json::from_str(whole.lines().next().unwrap()).unwrap();
    let position = head["position"].as_str().unwrap();
    let resumed = run(&["solve", position, "--json", "--checkpoint", path.to_str().unwrap()], "");
    assert_eq!(resumed.json()[0]["score"], 14);
    assert_eq!(fs::read_to_string(&path).unwrap(), whole);
}
