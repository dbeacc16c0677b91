//! Real engines, spoken to as outside programs.

use crate::common::{BEFORE_PASS, FORCED_PASS, SMALL_ENDGAME};
use crate::{Folder, Played, column, number};

#[test]
fn every_protocol_carries_passes_and_settings_to_give_the_games_of_the_built_in_engine() {
    let folder = Folder::new();
    folder.write("openings", format!("{BEFORE_PASS}\n{BEFORE_PASS}b2\nf5d6c3\n"));
    let moves = |engine: &str| {
        let words = format!("--engine depth=1 --engine {engine} --each hash=1 confidence=100");
        let played = folder.play(&format!("{words} --openings openings --games 6"));
        assert_eq!((played.stderr.as_str(), number(&played.summary["forfeits"])), ("", 0.0));
        column(&played.games, "moves")
    };
    let expected = moves("depth=2");
    for protocol in ["uci", "ugi", "gtp"] {
        assert_eq!(
            moves(&format!("cmd=OUTFLANK proto={protocol} depth=2")),
            expected,
            "{protocol}"
        );
    }
    assert_eq!(moves("cmd=OUTFLANK proto=nboard init='ping 0' nodes=300"), moves("nodes=300"));
}

#[test]
fn positions_are_set_up_where_the_protocol_can() {
    let folder = Folder::new();
    folder.write("openings", format!("{FORCED_PASS}\n{SMALL_ENDGAME}\n"));
    for protocol in ["uci", "ugi", "nboard"] {
        let engines = format!("--engine --engine cmd=OUTFLANK proto={protocol} --each depth=12");
        let played = folder.play(&format!("{engines} --openings openings --games 4"));
        let mut scores = column(&played.games, "score");
        scores.sort_by_key(|score| score.as_i64());
        assert_eq!(scores, [-48, -48, 0, 0], "{protocol}");
    }
}

#[test]
fn each_protocol_is_told_the_clock_and_the_log_keeps_the_traffic() {
    for (words, told) in [
        ("proto=uci tc=600+0.5", "go btime 600000 binc 500 wtime 600000 winc 500 depth 1"),
        ("proto=ugi tc=600", "go p1time 600000 p1inc 0 p2time 600000 p2inc 0 depth 1"),
        ("proto=gtp tc=600+2", "time_settings 600 2 0"),
        ("proto=gtp tc=600+0.5", "time_left black 600.000 0"),
        ("proto=gtp movetime=60000", "time_left white 60 1"),
        ("proto=nboard tc=600+2", "TI[10:00/00:02]"),
    ] {
        let folder = Folder::new();
        let engines = format!("--engine name=far cmd=OUTFLANK {words} --engine --each depth=1");
        assert_eq!(folder.play(&format!("{engines} --games 2 --log log")).summary["forfeits"], 0);
        let log = folder.read("log");
        assert!(
            log.lines().any(|line| line.contains("[1 far] > ") && line.contains(told)),
            "{log}"
        );
        assert!(log.contains("[1 far] < ") && log.contains("[1 far] > quit"));
    }
}

#[test]
fn a_setting_that_the_engine_refuses_ends_the_match() {
    for words in ["option.Hash=lots", "option.Hush=1", "proto=gtp init=lots"] {
        Folder::new().assert_refused(
            &format!("--engine cmd=OUTFLANK {words} --engine"),
            1,
            "refused",
        );
    }
}

#[test]
#[ignore = "needs gtp-rhino, from Debian's grhino package"]
fn a_real_match_against_gtp_rhino_is_won_without_a_forfeit() {
    let rhino = "name=rhino cmd='/usr/games/gtp-rhino -b 0 -m 3' proto=gtp";
    let Played { summary, .. } =
        Folder::new().play(&format!("--engine depth=6 --engine {rhino} --games 20"));
    assert_eq!([&summary["games"], &summary["forfeits"], &summary["duplicates"]], [20, 0, 0]);
    assert!(number(&summary["elo_95"][0]) > 0.0, "{summary}");
}
