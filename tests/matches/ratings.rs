//! The dial in matches, and `outflank rate`.

use serde_json::{Value, json};

use crate::{Folder, column, number};

/// The rows of a `rate` that must end well, and its warnings.
fn rate(folder: &Folder, words: &str) -> (Vec<Value>, String) {
    let run = folder.run(&format!("rate --json {words}"));
    assert_eq!(run.status, Some(0), "{run:?}");
    (run.json(), run.stderr)
}

/// A game for each letter of each row's results, which are Black's. All have the same moves.
fn games(rows: &[(&str, &str, &str)]) -> String {
    let game = |black, white, result| {
        let score = [('w', 2), ('d', 0), ('l', -2)].iter().find(|it| it.0 == result).unwrap().1;
        format!("{}\n", json!({"black": black, "white": white, "moves": "f5", "score": score}))
    };
    rows.iter().flat_map(|&(a, b, results)| results.chars().map(move |it| game(a, b, it))).collect()
}

fn margin(row: &Value) -> f64 {
    (number(&row["elo_95"][1]) - number(&row["elo_95"][0])) / 2.0
}

#[test]
fn more_points_on_the_dial_win_about_that_many_more() {
    for low in [0, 500, 1000] {
        let words = format!("--engine elo={} --engine elo={low} --games 400", low + 200);
        let elo = number(&Folder::new().play(&words).summary["elo"]);
        assert!((100.0..300.0).contains(&elo), "{words}: {elo}");
    }
}

#[test]
fn the_dial_is_reached_through_every_protocol_and_warns_of_what_it_ignores() {
    for protocol in ["uci", "gtp", "nboard"] {
        let weak = format!("--engine cmd=OUTFLANK proto={protocol} elo=0");
        let played = Folder::new().play(&format!("{weak} --engine elo=1500 depth=9 --games 4"));
        assert_eq!(played.summary["losses"], 4, "{protocol}");
        assert_eq!(played.stderr.lines().count(), 1, "{}", played.stderr);
        assert!(played.stderr.contains("depth has no effect"), "{}", played.stderr);
    }
    Folder::new().assert_refused("--engine elo=9000 --engine", 2, "expected a rating from 0 to");
}

#[test]
fn an_engine_is_rated_near_its_strength_and_its_file_gives_the_same_rating() {
    let folder = Folder::new();
    let (rows, _) = rate(&folder, "--engine elo=700 --out out");
    let [row] = &rows[..] else { panic!("{rows:?}") };
    assert!((number(&row["elo"]) - 700.0).abs() < 150.0 && margin(row) <= 75.0, "{row}");
    assert_eq!([&row["name"], &row["games"]], [&json!("elo=700 (rated)"), &json!(200)]);

    let (list, _) = rate(&folder, "out");
    let listed = list.iter().find(|listed| listed["anchor"].is_null()).unwrap();
    ["name", "elo", "elo_95", "wins"].iter().for_each(|key| assert_eq!(listed[key], row[key]));
}

#[test]
fn neither_concurrency_nor_a_stop_changes_the_games_of_a_rating() {
    let (folder, words) = (Folder::new(), "--engine name=bot elo=400 --games 30");
    let (whole, _) = rate(&folder, &format!("{words} --out whole"));
    rate(&folder, &format!("{words} --out spread --concurrency 4"));
    let text = folder.read("whole");
    let cut = text.match_indices('\n').nth(12).unwrap().0 + 40;
    folder.write("resumed", &text[..cut]);
    let (resumed, _) = rate(&folder, &format!("{words} --out resumed --resume"));
    assert_eq!(resumed[0]["elo_95"], whole[0]["elo_95"]);
    for name in ["spread", "resumed"] {
        assert_eq!(folder.stored(name), folder.stored("whole"), "{name}");
    }
    folder.assert_refused("rate --engine name=bot elo=500 --out whole --resume", 1, "elo");
}

#[cfg(unix)]
#[test]
fn an_engine_that_crashes_hangs_or_floods_is_rated_by_its_forfeits() {
    let folder = crate::fakes::with_fake("");
    for (on_move, reason) in [("exit 3", "crash"), ("yes", "flood")] {
        let folder = crate::fakes::with_fake(on_move);
        let (rows, stderr) = rate(&folder, "--engine cmd='/bin/sh fake' --games 4 --out out");
        assert_eq!([&rows[0]["forfeits"], &rows[0]["losses"]], [4, 4]);
        assert!(stderr.contains(reason) && stderr.contains("lost every game"), "{stderr}");
        assert_eq!(folder.stored("out").len(), 4);
    }
    folder.write("fake", "sleep 600");
    folder.assert_refused("rate --engine cmd='/bin/sh fake' timeout=0.05", 1, "(silence)");
}

#[test]
fn a_list_joins_files_and_spellings_and_keeps_groups_apart() {
    let folder = Folder::new();
    folder.write("a", games(&[("One", "Two", "wwl"), ("Four", "Five", "ww"), ("One", "", "w")]));
    folder.write("b", games(&[(" two", "ONE", "l"), ("Two", "Three=3", "wdl")]));
    let (rows, stderr) = rate(&folder, "a b --anchor three=3=1000");
    assert_eq!(column(&rows, "name"), ["One", "Two", "Three=3", "Four", "Five"]);
    assert_eq!(column(&rows, "elo"), [1190.8, 1000.0, 1000.0, 139.8, -139.8]);
    assert_eq!(column(&rows, "games"), [4, 7, 3, 2, 2]);
    assert_eq!(column(&rows, "group"), [1, 1, 1, 2, 2]);
    assert!(margin(&rows[0]) > margin(&rows[1]) && margin(&rows[2]) == 0.0);
    assert!(stderr.contains("left out 1 record"), "{stderr}");

    let table = folder.run("rate a b").stdout;
    assert!(table.contains("*140") && table.contains("cannot be compared"), "{table}");
}

#[test]
fn players_of_the_dial_anchor_a_list_unless_the_games_are_about_them() {
    let folder = Folder::new();
    folder.write("dial", games(&[("elo=900", "outflank elo=500", "wdl")]));
    folder.write("bot", games(&[("bot", "elo=900", "wdl"), ("elo=100 depth=1", "bot", "wl")]));
    let elo = |words| column(&rate(&folder, words).0, "elo");
    assert_eq!(elo("dial"), [500.0, 500.0]);
    assert_eq!(elo("dial bot"), [900.0, 900.0, 900.0, 500.0]);
    assert_eq!(elo("dial bot --anchor bot=7"), [7.0; 4]);
}

#[test]
fn a_list_agrees_with_its_match_in_any_format_and_counts_no_game_twice() {
    let folder = Folder::new();
    let engines = "--engine name=a elo=600 --engine name=b elo=500 --engine name=c elo=300";
    let words = format!("{engines} --games 30 --out out --ggf ggf --pgn pgn");
    let played = folder.play(&words);
    let standings = played.summary["standings"].as_array().unwrap();
    for files in ["out", "ggf", "pgn", "out pgn"] {
        let (rows, stderr) = rate(&folder, files);
        for key in ["name", "elo", "elo_95", "games"] {
            assert_eq!(column(&rows, key), column(standings, key), "{files}");
        }
        assert_eq!(stderr.contains("left out 90 games"), files == "out pgn", "{stderr}");
    }

    let pairing = &played.summary["pairings"][0];
    let share = (number(&pairing["wins"]) + number(&pairing["draws"]) / 2.0) / 0.3;
    let tables = folder.run("--merge out").stdout;
    let crosstable = tables.split("\n\n").find(|table| table.contains("% against")).unwrap();
    for (name, share) in [(" a ", share), (" b ", 100.0 - share)] {
        let row = crosstable.lines().find(|row| row.contains(name)).unwrap();
        assert!(row.contains(&format!("{share:.1}")), "{crosstable}");
    }
}

#[test]
fn wthor_without_its_names_is_rated_by_the_players_numbers() {
    let mut bytes = vec![20, 26, 1, 1, 1, 0, 0, 0, 0, 0, 234, 7, 8, 0, 22, 0];
    bytes.extend([0, 0, 7, 0, 1, 1, 40, 40, 56].into_iter().chain([0; 59]));
    let folder = Folder::new();
    folder.write("games.wtb", bytes);
    assert_eq!(column(&rate(&folder, "games.wtb").0, "name"), ["#7", "#257"]);
}

#[test]
fn what_cannot_be_rated_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("games", games(&[("One", "Two", "wl")]));
    folder.write("nameless", "f5d6\n");
    for (words, status, cause) in [
        ("", 2, "required"),
        ("games --engine", 2, "cannot be used with"),
        ("games --out out", 2, "cannot be used with"),
        ("--engine --engine", 2, "one engine"),
        ("games --anchor One", 2, "= and a number"),
        ("games --anchor Three=0", 2, "played none"),
        ("games --anchor One=nan", 2, "needs a rating"),
        ("games --anchor One=0 --anchor one=1", 2, "two ratings"),
        ("nameless", 1, "no game that can be rated"),
    ] {
        folder.assert_refused(&format!("rate {words}"), status, cause);
    }
}

#[test]
fn the_scale_rates_every_rung_and_the_levels_from_the_first() {
    let (rows, _) = rate(&Folder::new(), "--scale --games 1");
    let kept = include_str!("../../src/engine/dial/scale.jsonl").lines();
    let rungs = kept.map(|row| row.parse::<Value>().unwrap()["name"].clone());
    let names = column(&rows, "name");
    let is_rung = |name: &Value| name.as_str().unwrap().starts_with("rung");
    assert!(rungs.filter(is_rung).chain([json!("level=1")]).all(|name| names.contains(&name)));
    let anchors = Vec::from_iter(rows.iter().filter(|row| row["anchor"] == true));
    assert!(anchors.len() == 1 && anchors[0]["name"] == "rung 0" && anchors[0]["elo"] == 0.0);
}
