//! What is played, and what is made of it.

use std::collections::HashSet;

use serde_json::json;

use crate::common::{BEFORE_WIPEOUT, FORCED_PASS};
use crate::{Folder, Played, UNEQUAL, column, comparable, number};

#[test]
fn equal_engines_finish_exactly_level_even_if_they_use_chance() {
    for words in
        ["depth=3", "nodes=500", "level=1", "level=1 cmd=OUTFLANK", "algorithm=mcts nodes=30"]
    {
        let Played { summary, .. } = Folder::new()
            .play(&format!("--engine --engine --each hash=1 {words} --games 20 --concurrency 3"));
        assert_eq!(summary["pairs"], json!([0, 0, 10, 0, 0]), "{words}");
        assert_eq!(summary["wins"], summary["losses"]);
        assert_eq!([&summary["elo"], &summary["discs"]].map(number), [0.0; 2]);
        assert_eq!([&summary["duplicates"], &summary["forfeits"]], [10, 0]);
    }
}

/// Without the cap, each game would take hours.
#[test]
fn a_level_caps_an_engine_on_a_clock() {
    let words = "--engine level=1 --engine level=5 cmd=OUTFLANK --each tc=9000+0 hash=1 --games 4";
    let Played { summary, .. } = Folder::new().play(words);
    assert_eq!([&summary["losses"], &summary["forfeits"]], [4, 0]);
}

#[test]
fn each_opening_is_played_once_with_each_colour_and_the_summary_adds_up() {
    let Played { games, summary, .. } = Folder::new().play(&format!("{UNEQUAL} --games 60"));
    let (mut margins, mut seconds) = (Vec::new(), 0.0);
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!([&pair[0]["black"], &pair[1]["white"]], ["deep"; 2]);
        margins.extend([number(&pair[0]["score"]), -number(&pair[1]["score"])]);
        seconds += number(&pair[0]["seconds"][0]) + number(&pair[1]["seconds"][1]);
    }
    assert_eq!(column(&games, "opening").iter().collect::<HashSet<_>>().len(), 30);

    assert_eq!(summary["wins"], margins.iter().filter(|&&margin| margin > 0.0).count());
    assert_eq!(summary["losses"], margins.iter().filter(|&&margin| margin < 0.0).count());
    assert!((number(&summary["discs"]) - margins.iter().sum::<f64>() / 60.0).abs() < 0.006);
    assert!((number(&summary["seconds"][0]) - seconds).abs() < 0.001);
    let points = number(&summary["wins"]) + number(&summary["draws"]) / 2.0;
    assert!((number(&summary["elo"]) - 400.0 * (points / (60.0 - points)).log10()).abs() < 0.06);
    assert!(number(&summary["elo_95"][0]) > 0.0, "the deeper search is stronger: {summary}");
}

#[test]
fn a_seed_repeats_a_match_at_any_concurrency() {
    let play = |words: &str| {
        let engines = "--engine level=2 --engine algorithm=mcts nodes=40 --engine depth=4";
        comparable(&Folder::new().play(&format!("{engines} --each hash=1 --games 6 {words}")).games)
    };
    assert_eq!(play("--seed 5"), play("--seed 5 --concurrency 4"));
    assert_ne!(play("--seed 5"), play("--seed 6"));
}

#[test]
fn a_round_robin_ranks_every_engine_and_shows_every_pairing() {
    let words = "--engine level=1 --engine depth=5 --engine depth=2 --each hash=1 --games 10";
    let Played { games, summary, .. } = Folder::new().play(words);
    assert_eq!(
        (games.len(), &summary["name"], &summary["games"]),
        (30, &json!("level=1"), &json!(20))
    );
    let rows = |key: &str| summary[key].as_array().unwrap();
    assert_eq!(column(rows("standings"), "name"), ["depth=5", "depth=2", "level=1"]);
    assert_eq!(column(rows("pairings"), "games"), [10; 3]);

    let table = Folder::new().run(words).stdout;
    assert!(table.contains("depth=5 vs depth=2") && table.contains("30 games"), "{table}");
}

#[test]
fn copies_of_a_game_are_counted_and_add_no_certainty() {
    let folder = Folder::new();
    folder.write("openings", "f5d6\nE6 F4\nf5f6\n");
    let once = folder.play(&format!("{UNEQUAL} --openings openings --games 4"));
    let often = folder.play(&format!("{UNEQUAL} --openings openings --games 40"));
    assert_eq!([&once.summary["duplicates"], &often.summary["duplicates"]], [0, 36]);
    assert_eq!(once.summary["elo_95"], often.summary["elo_95"]);
    assert!(often.stderr.contains("left out 1") && often.stderr.contains("games may repeat"));
}

#[test]
fn an_opening_may_be_a_position_even_one_that_starts_with_a_pass() {
    let folder = Folder::new();
    folder.write("openings", format!("{FORCED_PASS}\n"));
    let Played { games, .. } = folder.play(&format!("{UNEQUAL} --openings openings --games 2"));
    assert_eq!(column(&games, "start"), [FORCED_PASS; 2]);
    assert_eq!(column(&games, "score"), [-48; 2]);
}

#[test]
fn an_sprt_stops_early_at_the_same_game_with_any_number_of_workers() {
    let test = |words: &str| Folder::new().play(&format!("{UNEQUAL} --sprt {words}"));
    let (alone, together) = (test("0 50"), test("0 50 --concurrency 5"));
    assert_eq!(alone.summary["sprt"]["accepted"], "H1");
    assert_eq!(alone.summary["sprt"]["games"], alone.games.len());
    assert_eq!(alone.summary["sprt"], together.summary["sprt"]);
    assert_eq!(together.games.len() % 2, 0);
    assert_eq!(test("1000 1500").summary["sprt"]["accepted"], "H0");
    assert_eq!(test("-1 1 --games 4").summary["sprt"]["accepted"], json!(null));
}

#[test]
fn wrong_usage_and_bad_input_are_refused_before_any_game() {
    let folder = Folder::new();
    folder.write("illegal", "f5d6\nf5f5\n");
    folder.write("over", format!("{BEFORE_WIPEOUT}f4\n"));
    folder.write("position", FORCED_PASS);
    folder.write("empty", "");
    folder.assert_refused("--engine depth=1", 2, "at least two engines");
    for (words, status, cause) in [
        ("--games 0", 2, "--games"),
        ("--each confidence=7", 2, "50 to 100"),
        ("--sprt 5 0", 2, "ELO0 below ELO1"),
        ("--sprt 0 5 --alpha 0", 2, "between 0 and 0.5"),
        ("--sprt 0 5 --engine", 2, "two engines"),
        ("--sprt 0 5 --shard 1/2", 2, "--shard"),
        ("--resume", 2, "--out"),
        ("--engine cmd=x proto=gtp --openings position", 2, "GTP cannot set up"),
        ("--openings illegal", 1, "illegal: line 2"),
        ("--openings over", 1, "already over"),
        ("--openings empty", 1, "no opening"),
        ("--each weights=absent", 1, "cannot read absent"),
        ("--each weights=illegal", 1, "illegal"),
        ("--each cmd=./absent", 1, "cannot start ./absent"),
        ("--each cmd=OUTFLANK dir=absent", 1, "no such folder"),
    ] {
        folder.assert_refused(&format!("{UNEQUAL} {words}"), status, cause);
    }
}

#[test]
fn the_share_of_the_clock_counts_the_increments_of_the_moves_that_were_asked_for() {
    let folder = Folder::new();
    folder.play("--engine name=timed tc=100+10 --engine --each depth=1 hash=1 --games 2 --out out");
    // The timed engine has Black, and is asked for two of its three moves.
    let mut game: serde_json::Value = folder.read("out").lines().next().unwrap().parse().unwrap();
    game["opening"] = "f5d6".into();
    game["moves"] = "f5d6c3d3c4f4".into();
    game["seconds"] = [90.0, 1.0].to_vec().into();
    folder.write("out", game.to_string());
    let summary = folder.run("--merge out --json").json().pop().unwrap();
    assert_eq!(summary["clock_used"], 75.0);
    assert!(folder.run("--merge out").stdout.contains("75%"));
}

#[test]
fn a_word_without_effect_is_named_unless_it_is_meant_for_another_engine() {
    let warnings = |words: &str| {
        Folder::new()
            .play(&format!("--engine name=a {words} --each depth=1 hash=1 --games 2"))
            .stderr
    };
    for key in ["book=builtin", "mcts-leaf=eval", "timemargin=5", "timeout=9", "move-overhead=5"] {
        let name = key.split('=').next().unwrap();
        assert!(warnings(&format!("{key} --engine")).contains(&format!("a: {name} has no effect")));
    }
    assert_eq!(warnings("--engine algorithm=mcts nodes=9 --each mcts-leaf=eval"), "");
}

/// A match file in which the earlier engine of each pairing wins so many of its 40 games.
fn with_wins(folder: &Folder, flags: &str, wins: &[usize]) {
    let engines = "--engine name=One --engine name=Two --engine name=Three --engine name=Four";
    folder.play(&format!("{engines} --each depth=1 hash=1 --games 40 {flags} --out out"));
    let rig = |line: &str| {
        let mut game: serde_json::Value = line.parse().unwrap();
        let index = number(&game["game"]) as usize - 1;
        let (round, pairing, leg) = (index / 2 / wins.len(), index / 2 % wins.len(), index % 2);
        let black_wins = (2 * round + leg < wins[pairing]) == (leg == 0);
        game["score"] = if black_wins { 2 } else { -2 }.into();
        format!("{game}\n")
    };
    folder.write("out", folder.read("out").lines().map(rig).collect::<String>());
}

#[test]
fn a_gauntlet_ranks_its_first_engine_below_the_one_that_beat_it() {
    let folder = Folder::new();
    with_wins(&folder, "--gauntlet", &[39, 40, 16]);
    let summary = folder.play("--merge out").summary;
    let rows = summary["standings"].as_array().unwrap();
    assert_eq!(column(rows, "name"), ["Four", "One", "Two", "Three"]);
    for (row, lead) in rows.iter().zip([70.4, 0.0, -636.4, -763.4]) {
        assert!((number(&row["elo"]) - number(&rows[1]["elo"]) - lead).abs() < 0.2, "{row}");
        let [low, high] = [0, 1].map(|end| number(&row["elo_95"][end]));
        assert!(low < number(&row["elo"]) && number(&row["elo"]) < high, "{row}");
    }
    let table = folder.run("--merge out").stdout;
    assert!(table.contains("above +") && !table.contains("inf"), "{table}");
}

#[test]
fn engines_that_no_games_link_are_not_put_on_one_scale() {
    let folder = Folder::new();
    with_wins(&folder, "", &[30, 0, 0, 0, 0, 10]);
    let is_kept = |line: &&str| line.matches("\"One\"").count() == line.matches("\"Two\"").count();
    folder.write("part", Vec::from_iter(folder.read("out").lines().filter(is_kept)).join("\n"));
    let summary = folder.run("--merge part --json").json().pop().unwrap();
    let rows = summary["standings"].as_array().unwrap();
    assert_eq!(column(rows, "name"), ["One", "Two", "Four", "Three"]);
    assert_eq!(column(rows, "group"), [1, 1, 2, 2]);
    assert!(folder.run("--merge part").stdout.contains("cannot be compared"));
}

#[test]
fn the_rating_of_the_stronger_of_two_engines_is_its_lead() {
    let summary = Folder::new().play(&format!("{UNEQUAL} --games 60")).summary;
    let rows = summary["standings"].as_array().unwrap();
    assert_eq!([&rows[0]["elo"], &rows[0]["elo_95"]], [&summary["elo"], &summary["elo_95"]]);
    assert_eq!(rows[1]["elo"], 0.0);
}
