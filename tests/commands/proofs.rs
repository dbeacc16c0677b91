//! `solve --checkpoint`, `--proof`, `verify` and `jobs`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{self, PROGRAM, Run, SMALL_ENDGAME};
use crate::{answer, answers, column, game_of, moves};

/// The files of one test, which its commands name as `@NAME`.
struct Folder(tempfile::TempDir);

impl Folder {
    /// With a position of 16 empty squares as `@in`.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in", &game_of(44, 3));
        folder
    }

    fn words(&self, command: &str) -> Vec<String> {
        let path = |name| self.0.path().join(name).to_str().unwrap().to_owned();
        command.split(' ').map(|word| word.strip_prefix('@').map_or(word.into(), path)).collect()
    }

    fn run(&self, command: &str) -> Run {
        common::run(&Vec::from_iter(self.words(command).iter().map(String::as_str)), "")
    }

    /// The one row of a command that must succeed.
    fn row(&self, command: &str) -> Value {
        let run = self.run(&format!("{command} --json"));
        assert_eq!((run.status, run.json().len()), (Some(0), 1), "{run:?}");
        run.json().remove(0)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn score(&self) -> Value {
        answer("solve", &self.read("in"))["score"].clone()
    }
}

const SOLVE: &str = "solve @in --threads 2 --hash 8 --job-nodes 50000 --checkpoint @kept";

#[test]
fn a_solve_goes_on_after_a_limit_and_for_another_aim() {
    let folder = Folder::new();
    let begun = folder.row(&format!("{SOLVE} --nodes 1 --proof @proof"));
    assert_eq!(
        (&begun["solved"], &begun["jobs"], &begun["proven"]),
        (&json!(false), &json!(1), &json!([-64, 64]))
    );
    assert!(begun["nodes_left"].as_u64() > Some(0) && begun["seconds_left"].is_number());
    assert!(folder.run(&format!("{SOLVE} --nodes 1")).stdout.contains(" left."));
    assert_eq!(folder.read("proof"), "");

    let plain = answer("solve --multipv all", &folder.read("in"));
    let outcome = answer("solve --wld", &folder.read("in"))["outcome"].clone();
    assert_eq!(folder.row(&format!("{SOLVE} --wld"))["outcome"], outcome);
    let all = folder.row(&format!("{SOLVE} --multipv all"));
    assert_eq!(column(moves(&all), "score"), column(moves(&plain), "score"));

    let kept = folder.read("kept");
    for _ in 0..2 {
        let row = folder.row(&format!("{SOLVE} --proof @proof"));
        assert_eq!((&row["score"], &row["exact"]), (&plain["score"], &json!(true)));
    }
    assert_eq!(folder.read("kept"), kept);
    assert_eq!(folder.row("verify @proof")["score"], plain["score"]);
}

#[test]
fn a_kill_or_a_full_disk_loses_no_finished_job() {
    let folder = Folder::new();
    for size in [500, 3000] {
        let mut child =
            Command::new(PROGRAM).args(folder.words(SOLVE)).stdout(Stdio::null()).spawn().unwrap();
        while folder.read("kept").len() < size && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let kept = folder.read("kept");
    assert_eq!(folder.row(SOLVE)["score"], folder.score());
    assert!(folder.read("kept").starts_with(&kept[..kept.rfind('\n').unwrap()]));

    if cfg!(unix) {
        folder.write("kept", "");
        let limited = ["-c", "ulimit -f 2; exec \"$@\"", "sh", PROGRAM];
        let full = Command::new("sh").args(limited).args(folder.words(SOLVE)).output().unwrap();
        let (stderr, kept) = (String::from_utf8_lossy(&full.stderr), folder.read("kept"));
        assert!(
            full.status.code() == Some(1) && stderr.contains("the same command goes on"),
            "{stderr}"
        );
        assert!(kept.lines().count() > 1 && kept.ends_with('\n'));
        assert_eq!(folder.row(SOLVE)["score"], folder.score());
        assert!(folder.read("kept").starts_with(&kept));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_tells_how_far_the_solve_has_got_and_a_second_writer_is_refused() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    folder.write("in", "f5d6c3");
    let mut command = Command::new(PROGRAM);
    command.args(folder.words(SOLVE)).arg("--json").stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    while folder.read("kept").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    let second = folder.run(&format!("{SOLVE} --nodes 1"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let row: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &row["interrupted"]), (Some(130), &json!(true)));
    assert_eq!(row["jobs"], folder.read("kept").lines().count() - 1);
    assert!(second.stderr.contains("is in use"), "{second:?}");
}

#[test]
fn a_refusal_names_its_cause_and_changes_no_file() {
    let folder = Folder::new();
    folder.row(&format!("{SOLVE} --nodes 1"));
    folder.write("other", SMALL_ENDGAME);
    folder.write("two", "f5\nf5d6\n");
    let files = || ["in", "kept", "other", "new"].map(|name| folder.read(name));
    let before = files();
    for (command, status, cause) in [
        ("solve @other --checkpoint @kept --proof @new", 1, "of another position"),
        ("solve @in --checkpoint @other", 1, "not the checkpoint"),
        ("solve @in --checkpoint @kept --proof @other", 1, "add --overwrite"),
        ("solve @in --checkpoint @kept --proof @kept --overwrite", 1, "for another output"),
        ("solve @in --proof @in --overwrite", 1, "also an input"),
        ("solve @in --proof @new --ply 61", 1, "no ply 61"),
        ("solve @two --checkpoint @new", 2, "exactly one position"),
        ("solve @in --proof @new --confidence 95", 2, "confidence of 100"),
        ("solve @in --checkpoint @new --depth 5", 2, "--depth"),
        ("solve @in --checkpoint @new --shard 1/2", 2, "--shard"),
        ("solve @in --job-nodes 5", 2, "--checkpoint"),
        ("verify @other --leaves @other --overwrite", 1, "also an input"),
        ("verify @kept --leaves @new", 1, "line 1: it is not a proof"),
        ("verify @new", 1, "cannot read"),
        ("jobs simulate @kept", 1, "not finished"),
    ] {
        let run = folder.run(command);
        assert!(run.status == Some(status) && run.stderr.contains(cause), "{command}: {run:?}");
        assert_eq!(files(), before, "{command}");
    }
}

#[test]
fn a_wrong_known_score_is_a_miss() {
    let folder = Folder::new();
    folder.write("in", &format!("{SMALL_ENDGAME}; B7:+2;"));
    let run = folder.run(SOLVE);
    assert!(run.status == Some(1) && run.stderr.contains("b7 scores +0"), "{run:?}");
}

#[test]
fn verify_says_what_it_solved_and_its_leaves_hold_for_another_solver() {
    let folder = Folder::new();
    folder.row(&format!("{SOLVE} --proof @proof"));
    let all = folder.row("verify @proof --leaves @leaves.obf");
    assert_eq!(
        [&all["valid"], &all["sampled"], &all["solved"]],
        [&json!(true), &json!(false), &all["leaves"]]
    );
    let sample = folder.row("verify @proof --sample 2 --seed 5");
    assert_eq!(
        [&sample["sampled"], &sample["solved"], &sample["seed"]],
        [&json!(true), &json!(2), &json!(5)]
    );
    for (flags, words) in
        [("", "all"), (" --sample 2", "a sample of 2"), (" --sample 0", "none of")]
    {
        assert!(
            folder.run(&format!("verify @proof{flags}")).stdout.contains(&format!("and {words} "))
        );
    }

    let leaves = folder.read("leaves.obf");
    let solved = answers("solve", &leaves);
    assert_eq!(all["leaves"], solved.len());
    for (line, row) in leaves.lines().zip(solved) {
        let (sign, bound) = line.split(' ').nth(3).unwrap().split_at(2);
        let lead = row["score"].as_i64().unwrap() - bound.parse::<i64>().unwrap();
        assert!(if sign == ">=" { lead >= 0 } else { lead <= 0 }, "{line}");
    }

    let proof = folder.read("proof");
    folder.write("proof", proof.strip_suffix("end\n").unwrap());
    let cut = folder.run("verify @proof --json");
    assert!(cut.status == Some(1) && cut.stderr.contains("cut off"), "{cut:?}");
    assert_eq!(
        [&cut.json()[0]["valid"], &cut.json()[0]["line"]],
        [&json!(false), &json!(proof.lines().count())]
    );
}
