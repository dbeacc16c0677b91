//! `--out`, `--ggf`, `--resume`, `--shard` and `--merge`.

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::{Folder, UNEQUAL, column, common, comparable, timeless};

/// A move's time stands between its last slash and its bracket.
fn timeless_ggf(text: &str) -> Vec<&str> {
    text.split(']').map(|field| field.rsplit_once('/').map_or(field, |(rest, _)| rest)).collect()
}

#[test]
fn a_match_killed_at_any_byte_resumes_to_the_same_files() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --games 6 --out out --ggf ggf --resume");
    let summary = timeless(folder.play(&words).summary);
    let (out, ggf, games) = (folder.read("out"), folder.read("ggf"), folder.stored("out"));

    let line_end = out.find('\n').unwrap();
    for cut in [0, 3, line_end - 1, line_end, line_end + 1, out.len() / 2 + 9, out.len()] {
        let finished = out[..cut].matches('\n').count();
        folder.write("out", &out[..cut]);
        folder.write("ggf", &ggf[..100 * finished]);
        let resumed = folder.play(&words);
        assert_eq!(resumed.games.len(), 6 - finished - usize::from(cut == line_end));
        assert_eq!(timeless(resumed.summary), summary);
        assert_eq!(
            (&folder.stored("out"), timeless_ggf(&folder.read("ggf"))),
            (&games, timeless_ggf(&ggf))
        );
    }
}

#[test]
fn a_running_match_guards_its_file_and_a_kill_loses_no_game() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --out out --resume --concurrency 3");
    // Nobody reads its stdout, so the match stalls when the pipe is full and cannot end early.
    let mut running = folder.command(&format!("{words} --json --games 4000"));
    let mut running = running.stdout(Stdio::piped()).spawn().unwrap();
    while folder.read("out").lines().count() < 10 {
        assert_eq!(running.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(1));
    }
    folder.assert_refused(&words, 1, "out is in use");
    running.kill().unwrap();
    running.wait().unwrap();

    let before = folder.read("out");
    let games = (before.lines().count() + 10).next_multiple_of(2);
    folder.play(&format!("{words} --games {}", 2 * games));
    assert!(folder.read("out").starts_with(&before[..before.rfind('\n').unwrap()]));
    let single = folder.play(&format!("{UNEQUAL} --games {}", 2 * games));
    assert_eq!(folder.stored("out"), comparable(&single.games));
}

#[test]
fn resume_refuses_other_settings_and_foreign_files_and_changes_neither() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 4 --out out"));
    folder.write("openings", "f5\nf5d6\n");
    folder.write("notes", "no line break");
    folder.write("newer", folder.read("out").replace(r#""version":1"#, r#""version":2"#));
    folder.write("twice", folder.read("out").repeat(2));
    let contents = || ["out", "notes", "newer", "twice"].map(|name| folder.read(name));
    let before = contents();
    for (words, cause) in [
        ("--out out --seed 2", "other settings: seed 1, not 2"),
        ("--out out --each confidence=99", "other settings: engines"),
        ("--out out --openings openings", "other settings: openings"),
        ("--out out --sprt 0 5", "other settings: sprt"),
        ("--out out --games 2", "made with --games 4"),
        ("--out out --shard 1/2", "not in shard 1/2"),
        ("--out out --ggf notes", "other games"),
        ("--out notes", "line 1: not a game"),
        ("--out newer", "format version 2"),
        ("--out twice", "game 1 twice"),
    ] {
        folder.assert_refused(&format!("{UNEQUAL} --resume {words}"), 1, cause);
        assert_eq!(contents(), before);
    }
}

#[test]
fn a_file_is_replaced_only_when_that_is_asked_for() {
    let folder = Folder::new();
    for flag in ["--out", "--ggf", "--log"] {
        folder.write("file", "precious");
        let words = format!("{UNEQUAL} --games 2 {flag} file");
        folder.assert_refused(&words, 1, "file exists");
        assert_eq!(folder.read("file"), "precious");
        folder.play(&format!("{words} --overwrite"));
        assert!(
            folder.read("file").contains("shallow") && !folder.read("file").contains("precious")
        );
    }
    folder.assert_refused(&format!("{UNEQUAL} --out same --ggf same"), 1, "same is in use");
}

#[test]
fn the_ggf_file_holds_the_games_with_their_results() {
    let folder = Folder::new();
    let played = folder.play(&format!("{UNEQUAL} --games 4 --ggf ggf"));
    let ends = common::run(&["solve", "-", "--json"], folder.read("ggf")).json();
    let transcripts =
        played.games.iter().map(|game| format!("{}\n", game["moves"].as_str().unwrap()));
    let expected = common::run(&["solve", "-", "--json"], transcripts.collect::<String>()).json();
    assert_eq!((ends.len(), column(&ends, "position")), (4, column(&expected, "position")));

    let result =
        format!("PB[deep]PW[shallow]RE[{:+}.000]", played.games[0]["score"].as_i64().unwrap());
    assert!(folder.read("ggf").lines().next().unwrap().contains(&result));
}

#[test]
fn shards_merge_into_what_a_single_run_gives() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --engine level=2 --games 8");
    let single = folder.play(&format!("{words} --out single --ggf single.ggf"));
    for part in 1..=5 {
        folder.play(&format!("{words} --shard {part}/5 --out {part}"));
    }
    let merged = folder.play("--merge 5 3 1 2 4 3 --out merged --ggf merged.ggf");
    assert_eq!(timeless(merged.summary), timeless(single.summary));
    assert_eq!(folder.stored("merged"), folder.stored("single"));
    assert_eq!(timeless_ggf(&folder.read("merged.ggf")), timeless_ggf(&folder.read("single.ggf")));

    folder.assert_refused("--merge 1 2 3 4 --out partial", 1, "only 20 of the match's 24 games");
    assert_eq!(folder.play(&format!("{words} --out partial --resume")).games.len(), 4);
    assert_eq!(folder.stored("partial"), folder.stored("single"));
}

#[test]
fn files_of_different_matches_do_not_merge() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 2 --out one"));
    folder.play(&format!("{UNEQUAL} --games 2 --out other --seed 2"));
    folder.assert_refused("--merge one other", 1, "other: made with other settings");
    folder.write("replayed", folder.read("other").replace(r#""seed":2"#, r#""seed":1"#));
    folder.assert_refused("--merge one replayed", 1, "game 1 was played twice");
}

#[test]
fn the_files_of_release_1_merge_and_resume_under_any_later_version() {
    let folder = Folder::new();
    let (out, ggf) = (include_str!("stored/release-1.jsonl"), include_str!("stored/release-1.ggf"));
    folder.write("out", out);
    folder.write("ggf", ggf);
    let before = folder.stored("out");
    assert_eq!(comparable(&folder.play("--merge out").games), before);

    let resumed = folder.play(&format!("{UNEQUAL} --games 4 --out out --ggf ggf --resume"));
    assert_eq!(column(&resumed.games, "game"), [3, 4]);
    assert!(resumed.stderr.contains("versions 0.1.0 and"), "{}", resumed.stderr);
    assert!(folder.stored("out").starts_with(&before) && folder.read("ggf").starts_with(ggf));
    assert_eq!(folder.play("--merge out").summary["games"], 4);
}

#[test]
fn resume_notices_new_weights_of_an_outside_engine() {
    let folder = Folder::new();
    let path = folder.path("blank");
    assert_eq!(
        common::run(&["train", "init", "--out", path.to_str().unwrap()], "").status,
        Some(0)
    );
    for words in
        ["cmd=OUTFLANK weights=w", "cmd=OUTFLANK option.Weights=w", "cmd='OUTFLANK --weights w'"]
    {
        let words = format!("--engine {words} --engine --each depth=1 hash=1 --out out");
        folder.write("w", include_bytes!("../../src/eval/weights.bin"));
        folder.play(&format!("{words} --games 2 --overwrite"));
        std::fs::copy(&path, folder.path("w")).unwrap();
        folder.assert_refused(&format!("{words} --games 4 --resume"), 1, "weights-checksum");

        // Release 1 kept no such checksum, so there is nothing to hold against its files.
        let without_checksum = |line: &str| {
            let mut game: serde_json::Value = line.parse().unwrap();
            game["match"]["engines"][0]
                .as_object_mut()
                .unwrap()
                .remove("weights-checksum")
                .unwrap();
            format!("{game}\n")
        };
        folder.write("out", folder.read("out").lines().map(without_checksum).collect::<String>());
        folder.play(&format!("{words} --games 4 --resume"));
        assert_eq!(folder.play("--merge out").summary["games"], 4);
    }
}

#[test]
fn an_engine_that_cannot_start_costs_no_file() {
    let folder = Folder::new();
    let files = "--out out --ggf ggf --log log --overwrite";
    folder.play(&format!("{UNEQUAL} --games 2 {files}"));
    let contents = || ["out", "ggf", "log"].map(|name| folder.read(name));
    let before = contents();
    folder.assert_refused(
        &format!("--engine --engine cmd=./absent {files}"),
        1,
        "out stays as it was",
    );
    assert_eq!(contents(), before);
}

#[test]
fn merge_says_that_it_drops_a_game_that_is_cut_short() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 2 --out out"));
    let out = folder.read("out");
    folder.write("out", &out[..out.len() - 9]);
    folder.assert_refused("--merge out", 1, "out: its last game is cut short");
}

#[test]
fn a_gauntlet_is_sharded_merged_and_resumed_as_a_gauntlet() {
    let folder = Folder::new();
    let words = format!("{UNEQUAL} --engine name=third depth=2 --games 4");
    let single = folder.play(&format!("{words} --gauntlet"));
    let pairings = single.summary["pairings"].as_array().unwrap();
    assert_eq!(column(pairings, "name"), ["deep", "deep"]);
    assert_eq!(column(pairings, "opponent"), ["shallow", "third"]);
    assert_eq!(single.games.len(), 8);

    for part in 1..=3 {
        folder.play(&format!("{words} --gauntlet --shard {part}/3 --out {part}"));
    }
    assert_eq!(timeless(folder.play("--merge 1 2 3 --out all").summary), timeless(single.summary));
    folder.assert_refused(&format!("{words} --out all --resume"), 1, "other settings: gauntlet");
    assert!(folder.play(&format!("{words} --gauntlet --out all --resume")).games.is_empty());
}

#[test]
fn games_of_other_embedded_weights_or_of_an_unknown_release_draw_a_warning() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 2 --out out"));
    let mut first: serde_json::Value = folder.read("out").lines().next().unwrap().parse().unwrap();
    assert!(first["match"]["weights"].is_string());
    first["match"]["weights"] = "0badc0de".into();
    folder.write("other", first.to_string());
    assert_eq!(folder.play("--merge out out").stderr, "");
    assert!(folder.play("--merge other out --out both").stderr.contains("0badc0de"));
    let resumed = folder.play(&format!("{UNEQUAL} --games 4 --out both --resume"));
    assert!(resumed.stderr.contains("different embedded weights"), "{}", resumed.stderr);

    folder.write("old", include_str!("stored/release-1.jsonl"));
    assert!(folder.play("--merge old old").stderr.contains("which release"));
}

#[test]
fn the_drawn_opening_is_nobodys_mistake_in_either_file() {
    let folder = Folder::new();
    // Black's last move gives away the corner a1.
    folder.write("openings", "f5d6c3d3c4f4c5b3c2e3d2c6b2\n");
    folder.play(&format!("{UNEQUAL} --games 2 --openings openings --out out --ggf ggf"));
    for file in ["out", "ggf"] {
        let records = outflank::formats::Reader::open(folder.path(file)).unwrap();
        assert_eq!(Vec::from_iter(records.map(|record| record.unwrap().given)), [13; 2], "{file}");
    }
}

#[test]
fn no_output_replaces_an_input_with_less() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 2 --out out"));
    let out = folder.read("out");
    folder.write("cut", &out[..out.len() - 9]);
    folder.write("list", "f5d6\n");
    folder.write("bot", "exit");
    let contents = || ["out", "cut", "list", "bot"].map(|name| folder.read(name));
    let before = contents();
    for words in [
        "--merge out --ggf out".into(),
        "--merge cut --out cut".into(),
        format!("{UNEQUAL} --openings list --games 2 --out list"),
        format!("{UNEQUAL} --engine cmd='sh bot' --log bot"),
    ] {
        folder.assert_refused(&format!("{words} --overwrite"), 1, "is also an input");
        assert_eq!(contents(), before);
    }

    folder.write("noted", out.replace(r#""score""#, r#""note":"kept","score""#));
    folder.play("--merge noted --out noted --overwrite");
    assert_eq!(column(&folder.stored("noted"), "note"), ["kept"; 2]);
}

#[test]
#[cfg(unix)]
fn an_input_without_end_is_refused() {
    use std::io::Write;
    let folder = Folder::new();
    folder.assert_refused("--merge /dev/zero", 1, "over 1 MiB");
    folder.assert_refused(&format!("{UNEQUAL} weights=/dev/zero"), 1, "not a file");

    folder.play(&format!("{UNEQUAL} --games 2 --out out"));
    for lines in ["\n".into(), folder.read("out")] {
        let mut command = folder.command("--merge /dev/stdin");
        let mut merge = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while merge.stdin.as_mut().unwrap().write_all(lines.as_bytes()).is_ok() {}
        let stderr = merge.wait_with_output().unwrap().stderr;
        assert!(String::from_utf8_lossy(&stderr).contains("too many lines"));
    }
}

#[test]
fn a_name_in_a_file_cannot_command_the_terminal() {
    let folder = Folder::new();
    folder.play(&format!("{UNEQUAL} --games 2 --out out"));
    let forfeit = r#""forfeit":{"engine":"deep","reason":"crash","detail":""}"#;
    let forfeited = folder.read("out").replace(r#""forfeit":null"#, forfeit);
    folder.write("odd", forfeited.replace("deep", r"de\u001b[2J\u202e\nep"));
    for words in ["--merge odd", "--merge odd --json", "--merge out odd"] {
        let run = folder.run(words);
        let text = run.stdout + &run.stderr;
        assert!(
            text.contains("2J") && !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("\nep"),
            "{text}"
        );
    }
}

#[test]
fn the_files_of_release_2_merge_and_resume_with_a_warning() {
    let folder = Folder::new();
    let out = include_str!("../promises/release-2/match.jsonl");
    let ggf = include_str!("../promises/release-2/match.ggf");
    folder.write("out", out);
    folder.write("ggf", &ggf[..ggf.len() - 9]);
    assert_eq!(comparable(&folder.play("--merge out").games), folder.stored("out"));
    let records = outflank::formats::Reader::open(folder.path("out")).unwrap();
    assert!(records.map(|record| record.unwrap().given).eq([8; 4]));

    let engines = "--engine name=One depth=1 --engine name=Two depth=2 --engine name=Three depth=3";
    let words = format!("--gauntlet {engines} tc=600+1 --games 4 --out out --ggf ggf --resume");
    let resumed = folder.play(&words);
    assert_eq!(column(&resumed.games, "game"), [5, 6, 7, 8]);
    assert!(resumed.stderr.contains("versions 0.1.0 and"), "{}", resumed.stderr);
    assert!(folder.read("out").starts_with(out) && folder.read("ggf").lines().count() == 8);
}
