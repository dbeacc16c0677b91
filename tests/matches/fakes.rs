//! Small shell scripts that play the part of bad engines.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::{Folder, Played, column};

pub(crate) const AGAINST_FAKE: &str =
    "--engine depth=1 hash=1 --engine name=fake cmd='/bin/sh fake'";
/// Long enough for any machine. A test that passes does not wait it out.
const PATIENCE: Duration = Duration::from_secs(60);

/// A folder with an engine that greets well in every protocol, plays f5 in the starting position,
/// and runs `on_move` for any other move.
pub(crate) fn with_fake(on_move: &str) -> Folder {
    with_fake_that("", on_move)
}

/// The same, with `cases` of the shell for the commands that it answers in its own way.
pub(crate) fn with_fake_that(cases: &str, on_move: &str) -> Folder {
    let folder = Folder::new();
    let script = format!(
        r#"echo started >>starts
        printf 'a banner that is not UTF-8: \351\r\n'
        while read -r line; do case $line in
            {cases}
            uci) echo uciok;;
            isready) echo readyok;;
            ping*) echo "pong ${{line#ping }}";;
            'position startpos') first='bestmove f5\n';;
            'set game'*'---------------------------O*------*O--------------------------- *];)') first='=== f5\n';;
            clear_board) first='= f5\n\n'; printf '=\n\n';;
            position* | 'set game'*) first=;;
            play*) first=; printf '=\n\n';;
            name | set_game* | boardsize* | time_*) printf '=\n\n';;
            go* | genmove*) if [ -n "$first" ]; then printf "$first"; else {on_move}; fi;;
        esac; done"#
    );
    folder.write("fake", script);
    folder
}

#[test]
fn an_engine_that_misbehaves_forfeits_is_restarted_and_the_match_ends() {
    for (words, on_move, reason, detail) in [
        ("", "echo bestmove d4", "illegal-move", "d4 is illegal"),
        ("", "echo bestmove pass", "illegal-move", "there is a legal move"),
        ("", "echo bestmove", "illegal-move", "not a move"),
        ("proto=nboard", "echo === E5/1.5/0.1", "illegal-move", "e5 is illegal"),
        ("proto=gtp", r"printf '= z9\n\n'", "illegal-move", "z9"),
        ("proto=gtp", r"printf '? tired\n\n'", "refusal", "tired"),
        ("proto=gtp", r"printf '= resign\n\n'", "resignation", "resigned"),
        ("", "exit 3", "crash", "with no answer to `go`"),
        ("", "kill -s KILL $$", "crash", "with no answer"),
        ("", "exec sleep 600 >&-", "crash", "closed its output"),
        ("tc=0.5", "sleep 600", "time", "500.0ms"),
        ("movetime=200 timemargin=300", "sleep 600", "time", "500.0ms"),
        ("", "yes info", "flood", "bytes"),
        ("", "yes >&2", "flood", "bytes"),
        ("", "cat /dev/zero", "flood", "bytes"),
    ] {
        let folder = with_fake(on_move);
        let Played { games, summary, stderr } =
            folder.play(&format!("{AGAINST_FAKE} {words} --games 2"));
        let expected = json!([{"name": "fake", "reason": reason, "games": 2}]);
        assert_eq!(summary["forfeits_by"], expected, "{on_move}: {stderr}");
        assert_eq!([&summary["wins"], &summary["forfeits"]], [2, 2]);
        assert_eq!([&summary["elo"], &summary["discs"]], [&json!(null); 2]);
        assert_eq!(column(&games, "score"), [64, -64]);
        assert!(games[0]["forfeit"]["detail"].as_str().unwrap().contains(detail), "{stderr}");
        assert_eq!(folder.read("starts").lines().count(), 2);
    }
}

#[test]
fn silence_forfeits_once_the_engine_has_played() {
    let folder = with_fake("sleep 600");
    folder.write("start", "startpos\n");
    let engines = "--engine cmd='/bin/sh fake' timeout=1 --engine depth=1 hash=1";
    let played = folder.play(&format!("{engines} --openings start --games 2"));
    assert_eq!(played.summary["forfeits_by"][0]["games"], 2);
    assert!(played.stderr.contains("(silence): 1s passed"), "{}", played.stderr);
}

#[test]
fn an_engine_that_never_greets_ends_the_match_in_every_protocol() {
    for protocol in ["uci", "ugi", "gtp", "nboard"] {
        for (script, timeout, cause) in [
            ("echo no eval file >&2; exit 1", 600.0, "stderr: no eval file"),
            ("sleep 600", 0.05, "never played (silence)"),
            ("yes", 600.0, "never played (flood)"),
        ] {
            let folder = Folder::new();
            folder.write("fake", script);
            let words = format!("{AGAINST_FAKE} proto={protocol} timeout={timeout} --out out");
            folder.assert_refused(&format!("{words} --concurrency 2"), 1, cause);
            assert_eq!(folder.read("out"), "");
        }
    }
}

#[test]
fn an_engine_that_greets_but_makes_no_move_ends_the_match_without_a_result() {
    for (words, on_move, cause) in [
        ("", "exit 3", "never played (crash)"),
        ("", "echo bestmove a1", "Does it play Reversi"),
        ("tc=0.05", "sleep 600", "too short"),
        ("proto=gtp", r"printf '? no\n\n'", "never played (refusal)"),
    ] {
        let folder = with_fake_that(&format!("go* | genmove*) {on_move};;"), ":");
        let run = folder.run(&format!("{AGAINST_FAKE} {words} --games 200 --out out"));
        assert!(run.status == Some(1) && run.stderr.contains(cause), "{run:?}");
        assert_eq!([run.stdout, folder.read("out")], ["", ""]);
        assert_eq!(folder.read("starts").lines().count(), 2);
    }
}

#[test]
fn a_wrong_protocol_is_named_without_waiting_for_the_timeout() {
    let speakers = [
        ("uci", "gtp", r"'7 name') printf '=7 Fake\n\n';; *) printf '? unknown command\n\n';;"),
        ("gtp", "uci", "uci) echo uciok;; *) ;;"),
        ("ugi", "nboard", "'ping 7') echo pong 7;; *) ;;"),
    ];
    thread::scope(|scope| {
        for (given, spoken, cases) in speakers {
            let words = format!("{AGAINST_FAKE} proto={given} timeout=100");
            let cause = format!("give it proto={spoken}");
            scope.spawn(move || with_fake_that(cases, ":").assert_refused(&words, 1, &cause));
        }
    });
}

#[test]
fn an_engine_that_only_reads_or_never_flushes_is_told_so() {
    let faults = [("cat >/dev/null", "answers none of"), ("cat >/dev/null; echo uciok", "flush")];
    thread::scope(|scope| {
        for (script, cause) in faults {
            scope.spawn(move || {
                let folder = Folder::new();
                folder.write("fake", script);
                folder.assert_refused(AGAINST_FAKE, 1, cause);
            });
        }
    });
}

#[test]
fn an_engine_that_is_slow_to_start_hears_only_its_own_protocol() {
    let folder = Folder::new();
    folder.write("fake", r#"mkdir first && { sleep 5; tee heard | "$1"; }"#);
    let engines = "--engine --engine cmd='/bin/sh fake OUTFLANK' timeout=600 --each depth=1 hash=1";
    assert_eq!(folder.play(&format!("{engines} --games 2")).summary["forfeits"], 0);
    assert!(folder.read("heard").starts_with("uci\nsetoption"), "{}", folder.read("heard"));
}

#[test]
fn a_value_that_the_engine_does_not_list_draws_a_warning() {
    let lists = "uci) echo option name Hash type spin default 8 min 1 max 64
        echo option name Style type combo default calm var calm var wild
        echo option name Ponder type check default false; echo uciok;;";
    let warnings = |words| {
        let played =
            with_fake_that(lists, "exit").play(&format!("{AGAINST_FAKE} {words} --games 2"));
        Vec::from_iter(
            played.stderr.lines().filter_map(|line| Some(line.split_once(" lists ")?.1.to_owned())),
        )
    };
    assert_eq!(
        warnings("hash=65 option.Style=mad option.ponder=on"),
        ["max 64", "only calm, wild", "only true, false"]
    );
    assert!(warnings("option.Hash=64 option.Style=wild option.Ponder=true").is_empty());
}

#[test]
fn a_path_with_spaces_never_runs_the_program_that_its_first_word_names() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("Bot", "#!/bin/sh\necho >wrong");
    std::fs::set_permissions(folder.path("Bot"), PermissionsExt::from_mode(0o700)).unwrap();
    std::fs::create_dir(folder.path("Bot v2")).unwrap();
    symlink(crate::PROGRAM, folder.path("Bot v2/it's")).unwrap();
    let against =
        |words: &str| format!("--engine {words} --engine --each depth=1 hash=1 --games 2");
    for words in
        [r#""cmd=./Bot v2/it's""#, r#""cmd=./Bot v2/it's --seed 3""#, r#""cmd=Bot v2/it's" dir=."#]
    {
        assert_eq!(folder.play(&against(words)).summary["forfeits"], 0);
    }
    folder.assert_refused(&against("'cmd=./Bot v2/absent'"), 2, "in quotes");
    assert!(!folder.path("wrong").exists());
}

#[test]
fn a_crash_costs_one_game_and_its_last_words_are_kept() {
    let folder = Folder::new();
    let crash = "echo >crashed; echo out of memory >&2; read -r line; exit 1";
    folder.write("fake", format!(r#"[ -e crashed ] && exec "$1"; {crash}"#));
    let engines = "--engine --engine cmd='/bin/sh fake OUTFLANK' --each depth=1 hash=1";
    let played = folder.play(&format!("{engines} --games 4 --ggf ggf"));
    assert_eq!([&played.summary["games"], &played.summary["forfeits"]], [4, 1]);
    assert!(played.stderr.contains("game 1: sh forfeits (crash)"), "{}", played.stderr);
    assert!(played.stderr.contains("stderr: out of memory"));
    assert!(folder.read("ggf").contains("RE[+64.000:r]"));
}

#[test]
fn an_engine_runs_in_its_folder_and_restarts_when_asked() {
    for (restart, starts) in [("off", 1), ("on", 4)] {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("home")).unwrap();
        folder.write("home/fake", r#"echo started >>starts; exec "$1""#);
        let fake = format!("cmd='/bin/sh fake OUTFLANK' dir=home restart={restart}");
        folder.play(&format!("--engine {fake} --engine --each depth=1 hash=1 --games 4"));
        assert_eq!(folder.read("home/starts").lines().count(), starts);
    }
}

#[test]
fn a_limit_that_a_protocol_cannot_carry_is_not_dropped_in_silence() {
    let played = with_fake("exit").play(&format!("{AGAINST_FAKE} proto=gtp depth=3 --games 4"));
    assert_eq!(played.stderr.matches("fake: its protocol cannot set depth").count(), 1);
}

/// A match whose engine hangs in its first move, with a child, and ignores every polite signal.
/// Both hold a named pipe open, so the end of that pipe shows that both are gone.
struct StuckMatch {
    folder: Folder,
    process: Child,
    pipe: File,
}

impl StuckMatch {
    fn start(words: &str) -> Self {
        let folder = with_fake("trap '' HUP INT TERM; exec 3>pipe; sleep 600 & sleep 600");
        assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
        let mut command = folder.command(&format!("{AGAINST_FAKE} {words} --json --out out"));
        let command = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
        let process = command.spawn().unwrap();
        let path = folder.path("pipe");
        Self { pipe: in_time(move || File::open(path).unwrap()), folder, process }
    }

    /// Signals the match's whole process group, as a terminal does.
    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} -- -{}", self.process.id());
        assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn assert_engine_dies(&self) {
        let mut pipe = self.pipe.try_clone().unwrap();
        assert_eq!(in_time(move || pipe.read(&mut [0]).unwrap()), 0);
    }
}

fn in_time<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(task()));
    receiver.recv_timeout(PATIENCE).expect("the wait should end")
}

#[test]
fn an_interrupt_forfeits_nothing_and_leaves_no_process() {
    for signal in ["INT", "TERM"] {
        let stuck = StuckMatch::start("timeout=600");
        stuck.signal(signal);
        stuck.assert_engine_dies();
        let output = stuck.process.wait_with_output().unwrap();
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&summary["games"], &summary["complete"]], [&json!(0), &json!(false)]);
        assert_eq!((output.status.code(), stuck.folder.read("out").as_str()), (Some(1), ""));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));
    }
}

#[test]
fn not_even_sigkill_leaves_a_process() {
    let mut stuck = StuckMatch::start("timeout=600");
    stuck.signal("KILL");
    stuck.assert_engine_dies();
    assert_eq!(stuck.process.wait().unwrap().code(), None);
}

#[test]
fn a_forfeit_ends_the_children_of_the_engine_too() {
    let mut stuck = StuckMatch::start("tc=0.5 --games 2");
    assert!(stuck.process.wait().unwrap().success());
    stuck.assert_engine_dies();
}

#[test]
fn an_interrupt_stops_a_long_search_of_the_built_in_engine() {
    let folder = Folder::new();
    let mut command = folder.command("--engine --engine --each depth=60 hash=1 --log log");
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while folder.read("log").lines().count() < 2 {
        assert_eq!(process.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(1));
    }
    let kill = format!("kill -s INT {}", process.id());
    assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(in_time(move || process.wait().unwrap().code()), Some(1));
}

#[test]
fn the_result_counts_losses_on_time_against_the_late_engine_alone() {
    let folder = with_fake("sleep 600");
    let played = folder.play(&format!("{AGAINST_FAKE} tc=0.5 --games 2 --out out"));
    assert_eq!(column(played.summary["standings"].as_array().unwrap(), "lost_on_time"), [0, 2]);
    assert!(folder.run("--merge out").stdout.contains("Lost on time"));
}
