//! Adjudication, and what a game's record keeps of each move.

use outflank::formats::{Reader, Record};
use outflank::{Color, Engine, Game, Limits, Options};
use serde_json::{Value, json};

use crate::common::{BEFORE_PASS, BEFORE_WIPEOUT, FORCED_PASS};
use crate::{Folder, Played, UNEQUAL, column, number};

fn records(folder: &Folder, name: &str) -> Vec<Record> {
    Reader::open(folder.path(name)).unwrap().map(Result::unwrap).collect()
}

fn plies(game: &Value) -> &[Value] {
    game["plies"].as_array().unwrap()
}

#[test]
fn an_adjudicated_game_ends_with_the_score_of_perfect_play() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --games 6 --out out --resume");
    let games = folder.play(&format!("{words} --adjudicate 11 --pgn pgn --ggf ggf")).games;
    let mut engine = Engine::new(Options::default()).unwrap();
    for game in games.iter().filter(|game| game["adjudicated"] == true) {
        let end = game["moves"].as_str().unwrap().parse::<Game>().unwrap().position();
        let sign = if end.side_to_move() == Color::Black { 1.0 } else { -1.0 };
        let exact = sign * engine.search(end, Limits::solve()).score().discs();
        assert_eq!((end.empties(), number(&game["score"])), (11, exact));
    }
    assert!(column(&games, "adjudicated").contains(&json!(true)));
    for name in ["out", "pgn", "ggf"] {
        let margins =
            records(&folder, name).into_iter().map(|it| it.result.unwrap().margin().unwrap());
        assert_eq!(column(&games, "score"), Vec::from_iter(margins), "{name}");
    }
    folder.assert_refused(&words, 1, "adjudicate 11, not null");
    folder.assert_refused(&format!("{UNEQUAL} --adjudicate 37"), 2, "at most 36");
}

#[test]
fn a_side_that_must_pass_is_adjudicated_too_and_no_clock_pays_for_it() {
    let folder = Folder::new();
    folder.write("opening", FORCED_PASS);
    let games =
        folder.play(&format!("{UNEQUAL} --games 2 --openings opening --adjudicate 8")).games;
    assert_eq!(column(&games, "score"), [-48, -48]);
    assert_eq!(column(&games, "seconds"), [json!([0.0, 0.0]), json!([0.0, 0.0])]);

    folder.write("opening", BEFORE_WIPEOUT);
    let games =
        folder.play(&format!("{UNEQUAL} --games 2 --openings opening --adjudicate 8")).games;
    assert_eq!((&games[0]["score"], games[0].get("adjudicated")), (&json!(64), None));
}

#[test]
fn each_move_keeps_its_time_and_the_score_that_its_protocol_tells() {
    let folder = Folder::new();
    folder.write("opening", BEFORE_PASS);
    // A search of one ply does not depend on what a protocol keeps in the table between moves.
    let play = |engine: &str| {
        let engines = format!("--engine {engine} --engine --each nodes=1 hash=1 --games 2");
        let files = "--openings opening --out out --pgn pgn --ggf ggf --overwrite";
        folder.play(&format!("{engines} {files}")).games.swap_remove(1)
    };
    let game = play("");
    let (played, scores) = (plies(&game), column(plies(&game), "score"));
    assert_eq!(played[0], json!({"move": "pass", "score": null, "seconds": 0.0}));
    let total = |values: &[Value]| values.iter().map(number).sum::<f64>();
    let difference = total(&column(played, "seconds")) - total(game["seconds"].as_array().unwrap());
    assert!(difference.abs() < 1e-4, "{game}");
    // The last move leaves nothing to estimate.
    assert_eq!(number(scores.last().unwrap()).abs(), number(&game["score"]).abs());
    for name in ["out", "pgn", "ggf"] {
        let record = records(&folder, name).swap_remove(1);
        let notes = &record.notes[record.given..];
        assert_eq!(Vec::from_iter(notes.iter().map(|it| json!(it.score))), scores, "{name}");
        assert!(notes[1].time.is_some(), "{name}");
    }

    for protocol in ["uci", "ugi", "nboard"] {
        let game = play(&format!("cmd=OUTFLANK proto={protocol}"));
        assert_eq!(column(plies(&game), "score"), scores, "{protocol}");
    }
    let game = play("cmd=OUTFLANK proto=gtp");
    assert!(plies(&game)[1]["score"].is_null() && number(&plies(&game)[1]["seconds"]) > 0.0);
}

#[cfg(unix)]
#[test]
fn the_score_is_that_of_the_move_that_was_played() {
    for (info, score) in [
        ("info score cp 10; info depth 2 score cp -150; info string score cp 7", json!(-1.5)),
        ("info multipv 1 score cp 30 pv d3; info multipv 2 score cp 20 pv f5 d6", json!(0.2)),
        ("info multipv 1 score cp 30; info multipv 2 score cp 20", json!(0.3)),
        ("info score cp inf; info score mate 3; info score cp", json!(null)),
    ] {
        let answer = format!("go*) echo {}; echo bestmove f5;;", info.replace("; ", "; echo "));
        let folder = crate::fakes::with_fake_that(&answer, ":");
        folder.write("start", "startpos");
        let words =
            "--engine cmd='/bin/sh fake' --engine depth=1 hash=1 --openings start --games 2";
        assert_eq!(folder.play(words).games[0]["plies"][0]["score"], score, "{info}");
    }
}

#[test]
fn a_pgn_file_is_mended_on_resuming_and_written_by_a_merge() {
    let (folder, words) =
        (Folder::new(), format!("{UNEQUAL} --games 4 --out out --pgn pgn --resume"));
    let Played { games, .. } = folder.play(&words);
    let whole = folder.read("pgn");
    let moves = records(&folder, "pgn").into_iter().map(|record| record.game.to_string());
    assert_eq!(column(&games, "moves"), Vec::from_iter(moves));
    for length in [0, 3, whole.find("\n\n").unwrap() + 2, whole.len() / 2, whole.len() - 1] {
        folder.write("pgn", &whole[..length]);
        folder.play(&words);
        assert_eq!(folder.read("pgn"), whole, "{length}");
    }
    folder.play("--merge out --pgn merged");
    assert_eq!(folder.read("merged"), whole);
    folder.write("pgn", "[Event \"Club\"]\n\n1. f5 d6 *\n\n");
    folder.assert_refused(&words, 1, "other games");
}
