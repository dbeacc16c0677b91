//! What engines that read a clock in their own ways are told, and what they make of it.

use crate::fakes::{AGAINST_FAKE, with_fake, with_fake_that};
use crate::{Folder, number};

const EDAX: &str = r"name) printf '= Edax\n\n';;";
const WHOLE_SECONDS: &str = r"time_*.*) printf '? syntax error\n\n';;";

#[test]
fn a_gtp_engine_is_told_its_time_in_a_form_that_means_the_same_to_it() {
    for (cases, words, settings, left) in [
        (EDAX, "movetime=4000", "4 4 1", "4 1"),
        (EDAX, "movetime=250", "5 0 0", "3.750 0"),
        ("", "movetime=4000", "0 4 1", "4 1"),
        ("", "movetime=250", "0 0.25 1", "0.250 1"),
        (WHOLE_SECONDS, "movetime=250", "0 1 4", "1 4"),
        (WHOLE_SECONDS, "tc=30.5+0.5", "30 0 0", "30 0"),
    ] {
        let folder = with_fake_that(cases, "exit");
        folder.play(&format!("{AGAINST_FAKE} proto=gtp {words} --games 2 --log log"));
        let log = folder.read("log");
        let (before, _) = log.split_once("> genmove").unwrap();
        let last = |command| before.rsplit_once(command).unwrap().1.lines().next().unwrap();
        assert_eq!([last("> time_settings "), last("> time_left white ")], [settings, left]);
    }
}

#[test]
fn a_clock_that_whole_seconds_cannot_express_is_refused_unless_the_engine_has_none() {
    for clock in ["0.9+0.1", "0.2+3"] {
        let words = format!("{AGAINST_FAKE} proto=gtp tc={clock} timemargin=60000 --games 2");
        with_fake_that(WHOLE_SECONDS, "exit").assert_refused(&words, 1, "counts whole seconds");
        let played = with_fake_that(r"time_*) printf '? unknown\n\n';;", "exit").play(&words);
        assert!(played.stderr.contains("refuses time_settings"));
    }
}

#[test]
fn a_foreign_nboard_engine_gets_one_depth_before_it_moves_and_a_clock_in_whole_seconds() {
    for (words, depth, clock) in [
        ("tc=65.5+1.5", 17, "TI[01:05/00:01"),
        ("tc=65.5+1.5 level=4", 4, "TI[01:05/00:01"),
        ("tc=0.9 timemargin=60000 depth=5", 5, "TI[00:01"),
        ("init='set depth 7'", 7, ""),
        ("level=3", 3, ""),
    ] {
        let folder = with_fake("exit");
        folder.play(&format!("{AGAINST_FAKE} proto=nboard {words} --games 2 --log log"));
        let log = folder.read("log");
        let (before_go, _) = log.split_once("> go").unwrap();
        assert_eq!(before_go.matches("> set depth").count(), 1, "{log}");
        assert!(before_go.contains(&format!("> set depth {depth}\n")), "{log}");
        let game = before_go.lines().find(|line| line.contains("> set game")).unwrap();
        let (_, game) = game.split_once('>').unwrap();
        assert!(game.contains(clock) && (clock.is_empty() || !game.contains('.')), "{game}");
    }
}

#[test]
fn an_nboard_engine_is_told_its_move_time() {
    let folder = with_fake("exit");
    folder.play(&format!("{AGAINST_FAKE} proto=nboard movetime=250 --games 2 --log log"));
    assert!(folder.read("log").contains("> set time White main 0 inc 0 byoyomi 250\n"));
}

#[test]
fn an_engine_that_uses_little_of_its_time_is_named_unless_its_words_limit_it() {
    for limit in ["movetime=60000", "tc=600+10"] {
        let folder = Folder::new();
        let hasty = "name=Hasty cmd='OUTFLANK --level 1' proto=gtp";
        let words = format!("--engine {hasty} --engine depth=1 --each {limit} hash=1 --games 2");
        let played = folder.play(&format!("{words} --out out"));
        assert!(number(&played.summary["clock_used"]) < 20.0);
        for stderr in [played.stderr, folder.run("--merge out").stderr] {
            assert!(
                stderr.contains("Hasty: it used only") && !stderr.contains("depth=1"),
                "{stderr}"
            );
        }
    }
}
