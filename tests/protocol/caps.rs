//! A level or a limit that the user set caps the search in every dialect. The default caps no clock.

use outflank::Position;

use crate::client::{matching, pipe, word_after};
use crate::common::SMALL_ENDGAME;

/// With this a search that is not capped outlasts the client's timeout.
const HOUR: &str = "3600000";
const OPENING: &str = "position startpos moves e6 f4 c3";

fn last_depth(flags: &str, script: &str) -> u32 {
    let lines = pipe(flags, script);
    word_after("depth", matching("info depth ...", &lines).last().unwrap()).parse().unwrap()
}

#[test]
fn a_level_caps_every_go_for_a_move_however_it_was_set() {
    for go in [
        "go".into(),
        "go depth 9".into(),
        "go nodes 99999999999".into(),
        format!("go movetime {HOUR}"),
        format!("go wtime {HOUR} btime {HOUR}"),
        format!("ugi\ngo p1time {HOUR} p2time {HOUR}"),
        format!("go ponder wtime {HOUR} btime {HOUR}\nponderhit"),
    ] {
        for (flags, setting) in [("--level 4", ""), ("", "setoption name Level value 4")] {
            assert_eq!(last_depth(flags, &format!("{setting}\n{OPENING}\n{go}")), 4, "{go}");
        }
    }
}

#[test]
fn a_beginners_level_gives_discs_away_on_a_clock_too() {
    let script =
        format!("position startpos moves e6 f4\ngo wtime {HOUR} btime {HOUR}\n").repeat(20);
    let lines = pipe("--level 1", script);
    let moves = matching("bestmove ...", &lines);
    assert!(moves.iter().any(|choice| *choice != moves[0]), "{moves:?}");
}

#[test]
fn a_level_caps_the_simulations_of_mcts() {
    let lines = pipe("--algorithm mcts --level 3", format!("go movetime {HOUR}"));
    assert_eq!(word_after("nodes", matching("info depth ...", &lines).last().unwrap()), "162");
}

#[test]
fn the_tighter_of_two_limits_holds_and_neither_cuts_a_solve_short() {
    for (flags, go, depth) in [
        ("--depth 3", "go", 3),
        ("--depth 3", "go depth 7", 3),
        ("--depth 3", "go depth 2", 2),
        ("--level 5", "go depth 2", 2),
        ("--level 4 --nodes 99999", "go", 4),
        ("--level 4 --depth 9", "go", 4),
    ] {
        assert_eq!(last_depth(flags, go), depth, "{flags}: {go}");
    }
    let solve = format!("position fen {SMALL_ENDGAME}\ngo solve");
    assert_eq!(last_depth("--depth 3 --level 1", &solve), 7);
}

#[test]
fn a_gui_that_sends_back_the_default_level_sets_no_cap() {
    let options = pipe("", "uci");
    let default = word_after("default", matching("option name Level type spin ...", &options)[0]);
    let script = format!("setoption name Level value {default}\n{OPENING}\ngo depth 4");
    assert_eq!(last_depth("--level 2", &script), 4);
    let listed = pipe("--level 2", format!("setoption name Level value {default}\nuci"));
    assert_eq!(listed, options);
}

#[test]
fn cassios_midgame_search_is_capped_and_its_endgame_search_is_not() {
    let position = SMALL_ENDGAME.replace(' ', "");
    for flags in ["--level 2", "--depth 2"] {
        let mut client = crate::client::Client::start(flags);
        for (search, depth) in [("midgame-search", "6 100"), ("endgame-search", "100")] {
            let request = format!("ENGINE-PROTOCOL {search} {position} -64 64 {depth}");
            let expected = if search == "midgame-search" { "2," } else { "7," };
            assert_eq!(word_after("depth", &client.ask(&request, "..., move ...")), expected);
        }
    }
}

#[test]
fn a_rating_holds_only_while_strength_is_limited_in_whichever_order_they_come() {
    let [on, off] = [true, false].map(|it| format!("setoption name UCI_LimitStrength value {it}"));
    let rating = "setoption name UCI_Elo value 300";
    for (flags, settings, depth) in [
        ("", format!("{rating}\n{on}"), 1),
        ("", format!("{on}\n{rating}"), 1),
        ("", rating.into(), 4),
        ("--elo 300", String::new(), 1),
        ("--elo 300", off.clone(), 4),
        ("--elo 300", format!("{off}\n{on}"), 1),
    ] {
        let script = format!("{settings}\n{OPENING}\ngo depth 4");
        assert_eq!(last_depth(flags, &script), depth, "{flags} {settings}");
    }
    let lines = pipe("--elo 300", "setoption name UCI_Elo value 99999\nuci");
    for line in [
        "info string error: ...expected a rating from 0 to ...",
        "option name UCI_LimitStrength type check default true",
        "option name UCI_Elo type spin default 300 min 0 max ...",
    ] {
        assert_eq!(matching(line, &lines).len(), 1, "{line}: {lines:?}");
    }
}

#[test]
fn a_limit_that_is_never_reached_changes_nothing_in_any_dialect() {
    let cassio = Position::START.to_string().replace(' ', "");
    let scripts = [
        (format!("{OPENING}\ngo"), "bestmove ..."),
        (format!("ugi\n{OPENING}\ngo"), "bestmove ..."),
        ("play black f5\ngenmove white\ngenmove black\n9 genmove white".into(), "=9 ..."),
        ("nboard 2\nmove f5\ngo".into(), "=== ..."),
        (format!("ENGINE-PROTOCOL midgame-search {cassio} -64 64 9 73"), "..., move ..."),
    ];
    // Times are all that may differ, and they come last or after the nodes.
    let timeless = |line: &str| {
        let words = line.split([' ', '/']).take_while(|word| !["nps", "time"].contains(word));
        let timed = usize::from(line.starts_with("===") || line.starts_with("nodestats"));
        let words = Vec::from_iter(words);
        words[..words.len() - timed].join(" ")
    };
    for (script, last) in scripts {
        let answer = |flags: String| {
            let mut client = crate::client::Client::start(&format!("--book off {flags}"));
            client.send(&script);
            let lines = client.read_through(last);
            // Progress is told by the clock, so only the end can be compared.
            let is_result = |line: &&String| {
                !["info nodes ", "status"].iter().any(|start| line.starts_with(start))
            };
            Vec::from_iter(lines.iter().rev().filter(is_result).take(2).map(|line| timeless(line)))
        };
        for (limit, others) in [
            ("--depth 7", ["--nodes 99999999999", "--level 60"]),
            ("--level 6", ["--nodes 99999999999", "--depth 60"]),
        ] {
            let expected = answer(limit.into());
            for other in others.into_iter().chain([&*format!("--movetime {HOUR}")]) {
                assert_eq!(answer(format!("{limit} {other}")), expected, "{script}: {other}");
            }
        }
    }
}
