//! Every command that writes, under a full disk, a kill, a failed start and a second writer.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::common::PROGRAM;
use super::{Folder, Running, wait_until};

const MATCH: &str = "match --engine depth=1 --engine depth=2 --each hash=1";
const SELFPLAY: &str = "train selfplay --depth 1 --exact 4";
const TUNE: &str = "tune --depth 6 --positions 2 --sample-size 20 --threads 1";
const OLD: &[u8] = b"precious";

/// Commands that write more than a kilobyte over `old.svg`, given the inputs of [`with_inputs`].
fn writers() -> Vec<String> {
    let asking = [
        format!("{MATCH} --games 8 --out"),
        format!("{MATCH} --games 8 --ggf"),
        format!("{MATCH} --games 8 --log"),
        "match --merge @match --out".into(),
        "match --merge @match --ggf".into(),
        "train init --out".into(),
        format!("{SELFPLAY} --games 20 --out"),
        "train merge @games --out".into(),
        "train fit @games --epochs 1 --out".into(),
        format!("{TUNE} --samples"),
    ];
    let plotting = [
        TUNE,
        "tune --nodes 500 --positions 2",
        "compare --depth 2 --positions 1 --simulations 9",
        "review f5d6c3 --depth 1",
    ];
    let asking = asking.into_iter().map(|command| format!("{command} @old.svg --overwrite"));
    asking.chain(plotting.map(|command| format!("{command} --plot @old.svg"))).collect()
}

fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{MATCH} --games 8 --out @match"));
    folder.run(&format!("{SELFPLAY} --games 30 --out @games"));
    folder.write("old.svg", OLD);
    folder
}

impl Folder {
    /// Runs a command that can write at most 1,024 bytes to a file, and returns its complaint.
    fn fails_on_a_full_disk(&self, command: &str, blocks: u32) -> String {
        let mut shell = Command::new("/bin/sh");
        let script = format!(r#"ulimit -f {blocks}; exec "$0" "$@""#);
        shell.args(["-c", &script, PROGRAM]).args(self.words(command));
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn length(&self, name: &str) -> u64 {
        fs::metadata(self.path(name)).map_or(0, |found| found.len())
    }

    /// Starts a command that will not end by itself, and waits until it has claimed `name`.
    fn start_writing(&self, command: &str, name: &str) -> Running {
        let running = self.start(command);
        wait_until(|| self.path(&format!("{name}.outflank-lock")).exists());
        running
    }
}

#[test]
fn a_full_disk_leaves_the_old_file_and_says_so() {
    let folder = with_inputs();
    for command in writers() {
        let complaint = folder.fails_on_a_full_disk(&command, 2);
        assert!(
            complaint.contains("old.svg") && complaint.contains("stays as it was"),
            "{complaint}"
        );
        assert_eq!(folder.read("old.svg"), OLD, "{command}");
        if complaint.contains("old.svg.unfinished") {
            fs::remove_file(folder.path("old.svg.unfinished")).unwrap();
            fs::remove_file(folder.path("old.svg.unfinished.origin")).unwrap();
        }
        assert_eq!(folder.names(), ["games", "match", "old.svg"], "{command}");
    }
}

#[test]
fn a_merge_onto_its_own_input_survives_a_full_disk() {
    let folder = with_inputs();
    for (merge, name) in [("match --merge", "match"), ("train merge", "games")] {
        let before = folder.read(name);
        let command = format!("{merge} @{name} --out @{name} --overwrite");
        folder.fails_on_a_full_disk(&command, 2);
        assert!(folder.read(name) == before);
        folder.run(&command);
        assert!(folder.read(name) == before);
    }
}

#[test]
fn a_file_that_fills_the_disk_keeps_its_whole_games_and_the_lost_one_is_named() {
    let folder = with_inputs();
    let command = format!("{MATCH} --games 8 --out @new --resume");
    let complaint = folder.fails_on_a_full_disk(&command, 16);
    let kept = String::from_utf8(folder.read("new")).unwrap();
    assert!(kept.ends_with("}\n"));
    assert!(
        complaint.contains(&format!("game {} and all", kept.lines().count() + 1)),
        "{complaint}"
    );
    assert_eq!(folder.run(&format!("{command} --json")).json().pop().unwrap()["games"], 8);

    let command = format!("{SELFPLAY} --games 30 --out @more --resume");
    assert!(folder.fails_on_a_full_disk(&command, 2).contains("is dropped; --resume"));
    assert_eq!(folder.run(&command).stderr, "");
    assert!(folder.read("more") == folder.read("games"));
}

#[test]
fn a_second_writer_is_refused_whatever_the_two_commands_are() {
    let folder = with_inputs();
    let _first = folder.start(&format!("{SELFPLAY} --games 4000000000 --out @old.svg --overwrite"));
    wait_until(|| folder.length("old.svg.unfinished") > 0);
    let others = [
        format!("{SELFPLAY} --games 9 --out @old.svg --resume"),
        "train calibrate @games --out @old.svg --overwrite".into(),
    ];
    for command in writers().into_iter().chain(others) {
        folder.refuses(&command, "old.svg is in use");
    }
    assert_eq!(folder.read("old.svg"), OLD);
}

#[test]
fn a_kill_leaves_the_old_file_and_blocks_no_later_writer() {
    let folder = with_inputs();
    for command in [
        "train fit @games --epochs 4000000000 --out @old.svg --overwrite",
        "train calibrate @games --positions 8 --out @old.svg --overwrite",
        "tune --depth 50 --threads 1 --samples @old.svg --overwrite",
        "tune --depth 50 --threads 1 --plot @old.svg",
        "compare --depth 50 --plot @old.svg",
    ] {
        drop(folder.start_writing(command, "old.svg"));
        assert_eq!(folder.read("old.svg"), OLD, "{command}");
        folder.run("train merge @games --out @old.svg --overwrite");
        assert_eq!(folder.names(), ["games", "match", "old.svg"], "{command}");
        folder.write("old.svg", OLD);
    }
}

#[test]
fn a_killed_replacement_leaves_the_old_file_and_is_resumed() {
    for (command, shortest_game) in [(MATCH, 300), (SELFPLAY, 30)] {
        let folder = Folder::new();
        folder.write("out", OLD);
        let running = folder.start(&format!("{command} --games 100000000 --out @out --overwrite"));
        wait_until(|| folder.length("out.unfinished") > 1000);
        drop(running);
        assert_eq!(folder.read("out"), OLD);

        let begun = folder.read("out.unfinished");
        folder.run(&format!(
            "{command} --games {} --out @out --resume",
            begun.len() / shortest_game + 2
        ));
        assert!(
            folder.read("out").starts_with(&begun[..500]) && folder.read("out").len() > begun.len()
        );
        assert_eq!(folder.names(), ["out"]);
    }
}

#[test]
fn a_failed_start_changes_nothing() {
    let folder = with_inputs();
    let takes_weights = |command: &&String| !command.contains("merge") && !command.contains("init");
    let mut commands = writers();
    commands.push("train calibrate @games --out @old.svg --overwrite".into());
    for command in commands.iter().filter(takes_weights) {
        let flag =
            if command.starts_with("match") { "--each weights=absent" } else { "--weights absent" };
        folder.refuses(&format!("{command} {flag}"), "absent");
    }
    for merge in ["match --merge", "train merge"] {
        folder.refuses(&format!("{merge} @absent --out @old.svg --overwrite"), "absent");
    }
    assert_eq!(folder.read("old.svg"), OLD);
    assert_eq!(folder.names(), ["games", "match", "old.svg"]);
}

#[test]
fn a_replacement_keeps_links_and_permissions_and_a_pipe_is_written_directly() {
    let folder = with_inputs();
    symlink(folder.path("old.svg"), folder.path("link")).unwrap();
    fs::set_permissions(folder.path("old.svg"), fs::Permissions::from_mode(0o640)).unwrap();
    for command in ["match --merge @match".to_owned(), format!("{MATCH} --games 2")] {
        folder.write("old.svg", OLD);
        folder.run(&format!("{command} --ggf @link --overwrite"));
        assert!(folder.path("link").is_symlink() && folder.read("old.svg").starts_with(b"(;"));
        assert_eq!(fs::metadata(folder.path("link")).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(folder.run(&format!("{command} --ggf /dev/stdout")).stdout.starts_with("(;"));
    }
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = with_inputs();
    folder.write("lines.svg", "f5d6\nf5f6\n");
    folder.run("train init --out @weights.svg");
    symlink(folder.path("lines.svg"), folder.path("link")).unwrap();
    let weights = folder.path("weights.svg");
    let own_weights = format!("{MATCH} weights={} --games 2", weights.display());
    for (command, input) in [
        (format!("{MATCH} --openings @link --overwrite --out"), "lines.svg"),
        (format!("{MATCH} --openings @link --overwrite --ggf"), "lines.svg"),
        (format!("{MATCH} --openings @link --out @new --resume --log"), "lines.svg"),
        (format!("{own_weights} --overwrite --out"), "weights.svg"),
        ("match --merge @match --overwrite --ggf".into(), "match"),
        (format!("{SELFPLAY} --games 1 --weights @weights.svg --overwrite --out"), "weights.svg"),
        ("train fit @games --epochs 1 --overwrite --out".into(), "games"),
        ("train calibrate @games --overwrite --out".into(), "games"),
        ("tune @link --depth 6 --overwrite --samples".into(), "lines.svg"),
        ("tune @link --depth 6 --plot".into(), "lines.svg"),
        (format!("{TUNE} --weights @weights.svg --plot"), "weights.svg"),
        ("tune --tc 0.1 --games 2 @link --plot".into(), "lines.svg"),
        ("compare @link --depth 2 --plot".into(), "lines.svg"),
        ("review @link --depth 1 --plot".into(), "lines.svg"),
        ("review f5d6 --depth 1 --weights @weights.svg --plot".into(), "weights.svg"),
    ] {
        let before = folder.read(input);
        folder.refuses(&format!("{command} @{input}"), "is also an input");
        assert!(folder.read(input) == before, "{command}");
    }
}

#[test]
fn an_unfinished_run_does_not_replace_a_file_that_has_changed_since() {
    for (command, other) in [(MATCH, "match"), (SELFPLAY, "games")] {
        let folder = with_inputs();
        let running =
            folder.start(&format!("{command} --games 99999998 --out @old.svg --overwrite"));
        wait_until(|| folder.length("old.svg.unfinished") > 1000);
        drop(running);
        folder.write("old.svg", folder.read(other));
        let stale = folder.read("old.svg.unfinished");
        folder.refuses(
            &format!("{command} --games 900 --out @old.svg --resume"),
            "has changed since",
        );
        assert!(folder.read("old.svg") == folder.read(other));

        let anew = folder.run(&format!("{command} --games 2 --out @old.svg --overwrite"));
        assert!(anew.stderr.contains("is kept as") && folder.read("old.svg.unfinished.1") == stale);
    }
}
