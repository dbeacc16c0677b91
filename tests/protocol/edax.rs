//! The command lines that are written for Edax.

use crate::client::{matching, pipe};
use crate::common::{SMALL_ENDGAME, run};

#[test]
fn the_flags_of_its_wrappers_set_our_options() {
    for (flags, option) in [
        ("-n-tasks 2", "Threads type spin default 2"),
        ("-q -level 5 -book-usage off", "Level type spin default 5"),
        ("-l 0", "Level type spin default 1"),
        ("-h 20", "Hash type spin default 32"),
        ("-hash-table-size 16", "Hash type spin default 2"),
    ] {
        let lines = pipe(flags, "uci");
        assert_eq!(matching(&format!("option name {option} ..."), &lines).len(), 1, "{flags}");
    }
    assert_eq!(pipe("-cassio -n-tasks 2", "ENGINE-PROTOCOL init"), ["ready."]);
}

#[test]
fn solve_takes_its_flags_on_either_side_and_checks_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("one.obf");
    let file = path.to_str().unwrap();
    for (known, status) in [("+0", 0), ("+2", 1)] {
        std::fs::write(&path, format!("{SMALL_ENDGAME}; B7:{known};\n")).unwrap();
        for flags in [
            &["-solve", file][..],
            &["-n", "1", "-h", "18", "-l", "60", "-solve", file],
            &["-solve", file, "-n-tasks", "2", "-q", "-book-usage", "off"],
        ] {
            let run = run(flags, "");
            assert!(run.status == Some(status) && run.stdout.contains("b7"), "{run:?}");
        }
    }
}

#[test]
fn solve_below_the_highest_level_searches_at_that_level() {
    assert_eq!(run(&["-l", "4", "-solve", "f5d6", "--json"], "").json()[0]["depth"], 4);
}

#[test]
fn any_other_flag_is_refused_by_its_whole_name() {
    for flag in ["-eval-file", "-noise", "-hash", "-xboard", "-book-file", "--game-time"] {
        let run = run(&["-cassio", flag, "on"], "");
        assert!(run.status == Some(2) && run.stderr.contains(flag), "{run:?}");
    }
}

#[test]
fn h_without_a_size_is_still_the_help() {
    let run = run(&["-h"], "");
    assert!(run.status == Some(0) && run.stdout.contains("Usage:"), "{run:?}");
}
