//! `outflank book`, and the book in a match.

use outflank::book_tools::{BookBuild, BookFile, BuildError};
use serde_json::{Value, json};

use super::common::{self, BEFORE_PASS};
use super::{Folder, number};

const BUILD: &str = "book build --threads 1 --hash 1";

fn with_book() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --positions 40 --depth 4 --scout-depth 2 --out @a"));
    folder
}

fn show(folder: &Folder, words: &str) -> Value {
    folder.run(&format!("book show {words} --json")).json().remove(0)
}

fn moves(entry: &Value) -> &[Value] {
    entry["moves"].as_array().unwrap()
}

#[test]
fn a_book_whose_moves_cost_less_is_narrower() {
    let folder = Folder::new();
    let replies = ["0", "64"].map(|cost| {
        folder.run(&format!("{BUILD} --positions 20 --depth 2 --move-cost {cost} --out @{cost}"));
        moves(&show(&folder, &format!("f5f4 --book @{cost}"))).len()
    });
    assert!(replies[0] == 0 && replies[1] > 1, "{replies:?}");
}

#[test]
fn show_gives_scores_depths_and_names_and_no_move_outside_the_book() {
    let folder = with_book();
    let whole = show(&folder, "--book @a");
    assert_eq!(
        [&whole["positions"], &whole["depths"], &whole["open"]],
        [&json!(40), &json!([4, 4]), &json!(0)]
    );

    let entry = show(&folder, "f5 --book @a");
    assert!(moves(&entry).len() > 1 && entry["name"].is_null());
    assert!(moves(&entry).is_sorted_by_key(|row| -number(row, "score")));
    assert!(moves(&entry).iter().all(|row| row["depth"] == 4));
    assert_eq!(entry["score"], entry["moves"][0]["score"]);

    let beyond = show(&folder, &format!("{BEFORE_PASS} --book @a"));
    assert!(moves(&beyond).is_empty() && beyond["score"].is_null());
    assert_eq!(show(&folder, "f5d6c3d3c4")["name"], "Tiger");
    assert!(folder.run("book show f5d6 --book @a").stdout.contains("\nPerpendicular: "));
}

#[test]
fn games_count_in_any_orientation_with_their_results_for_the_mover() {
    let folder = with_book();
    let game = |moves: &str, result: &str| format!("[Result \"{result}\"]\n1. {moves}\n\n");
    let games = [("F5 D6", "0-1"), ("C4 E3", "1-0"), ("D3 C5", "0-1"), ("F5 F4", "32-32")];
    folder.write("games", games.map(|(moves, result)| game(moves, result)).concat());
    let entry = show(&folder, "f5 --book @a --games @games");
    let tally = |choice: &str| {
        let row = moves(&entry).iter().find(|row| row["move"] == choice).unwrap();
        ["games", "wins", "draws", "losses"].map(|key| row[key].as_u64().unwrap())
    };
    assert_eq!([tally("d6"), tally("f4")], [[3, 2, 0, 1], [1, 0, 1, 0]]);
    let start = show(&folder, "--book @a --games @games startpos");
    assert_eq!(moves(&start).iter().map(|row| number(row, "games")).sum::<f64>(), 4.0);
}

#[test]
fn a_players_moves_are_shown_from_an_openings_name() {
    let folder = Folder::new();
    let tiger = "f5d6c3d3c4";
    folder
        .write("a", format!("black,white,moves\nOne,Two,{tiger}f4f6\nThree,two,c4e3f6e6f5c5c3\n"));
    folder.write("b", format!("black,white,moves\nTwo,One,{tiger}b3\nOne,Three,{tiger}b3\n"));
    let played = |words: &str| {
        let entry = show(&folder, &format!("{words} --games @a @b"));
        let played = moves(&entry).iter().filter(|row| row["games"] != 0);
        played.map(|row| json!([row["move"], row["games"]])).collect::<Value>()
    };
    assert_eq!(played("tiger"), json!([["f4", 2], ["b3", 2]]));
    assert_eq!(played("the TIGER --player two"), json!([["f4", 2]]));
    assert_eq!(played("Tiger --player Two --color black"), json!([["b3", 1]]));
    assert_eq!(played("--player One"), json!([["f5", 2]]));

    let entry = show(&folder, "Tiger --games @a @b --player Two");
    assert_eq!(moves(&entry)[0]["players"], json!([{"name": "Two", "games": 2}]));
    assert_eq!((&entry["name"], &entry["usual_line"]), (&json!("Tiger"), &json!(["f4", "f6"])));
    assert!(moves(&entry).iter().any(|row| row["move"] == "b3" && row["name"] == "Aubrey"));
    let text = folder.run("book show Tiger --games @a --player Two").stdout;
    assert!(text.contains("Two (2)") && text.contains("games: f4 f6\n"), "{text}");
    assert!(
        folder.run("book show Tiger --games @a --player Tw").stderr.contains("it has [\"Two\"")
    );
    let unknown = common::run(&["book", "show", "Tigre"], "");
    assert!(unknown.status == Some(1) && unknown.stderr.contains(", Tiger, "), "{unknown:?}");
}

#[test]
fn a_cut_is_a_book_of_the_good_moves_alone_and_replaces_nothing() {
    let folder = Folder::new();
    folder.run("book cut builtin --max-loss 1 --plies 4 --out @a");
    let (cut, whole) = (show(&folder, "f5 --book @a"), show(&folder, "f5"));
    let (good, bad): (Vec<_>, Vec<_>) =
        moves(&whole).iter().partition(|row| number(row, "score") >= number(&whole, "score") - 1.0);
    assert!(moves(&cut).iter().map(|it| &it["score"]).eq(good.iter().map(|it| &it["score"])));
    assert_eq!(cut["others_at_most"], bad[0]["score"]);
    assert!(show(&folder, "Tiger --book @a")["score"].is_null());

    let before = folder.read("a");
    for (words, cause) in [
        ("builtin --out @a", "exists"),
        ("@a --out @a --overwrite", "is also an input"),
        ("@a --opening tiger --out @b", "does not hold f5d6c3d3c4"),
        ("builtin --opening tiger --plies 4 --out @b", "at least 5"),
        ("builtin --opening f5f5 --out @b", "taken"),
        ("builtin --max-loss -1 --out @b", "from 0"),
    ] {
        let words = folder.words(&format!("book cut {words}"));
        let run = common::run(&Vec::from_iter(words.iter().map(String::as_str)), "");
        assert!(run.status != Some(0) && run.stderr.contains(cause), "{run:?}");
    }
    assert!(folder.read("a") == before && !folder.path("b").exists());
}

#[test]
fn a_book_follows_given_games_through_a_pass_and_back_from_edax() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --games {BEFORE_PASS}b2 --plies 60 --depth 2 --out @a"));
    folder.run("book export @a --to edax --out @edax");
    folder.run("book import @edax --out @back");
    assert_eq!(show(&folder, "--book @back")["positions"], 36);
    let [own, back] =
        ["a", "back"].map(|book| show(&folder, &format!("{BEFORE_PASS} --book @{book}")));
    assert_eq!([&own["moves"][0]["move"], &back["moves"][0]["move"]], ["pass"; 2]);
    assert_eq!(number(&back, "score"), number(&own, "score").round());

    folder.run(&format!("{BUILD} --games {BEFORE_PASS} --plies 3 --depth 2 --out @short"));
    assert_eq!(show(&folder, "--book @short")["positions"], 4);
}

#[test]
fn shards_merge_into_a_book_of_the_full_depth() {
    let folder = with_book();
    for part in 1..=2 {
        folder.run(&format!("{BUILD} --from @a --depth 5 --shard {part}/2 --out @{part}"));
        assert_eq!(show(&folder, &format!("--book @{part}"))["depths"], json!([4, 5]));
    }
    folder.run("book merge @2 @a @1 --out @whole");
    assert_eq!(show(&folder, "--book @whole")["depths"], json!([5, 5]));
}

#[cfg(unix)]
#[test]
fn a_killed_build_leaves_the_old_book_and_resumes_with_its_work() {
    let folder = with_book();
    let old = folder.read("a");
    let running =
        folder.start(&format!("{BUILD} --positions 9999999 --depth 8 --out @a --overwrite"));
    super::wait_until(|| folder.path("a.unfinished").exists());
    folder.refuses("book merge builtin --out @a --overwrite", "in use");
    drop(running);
    assert_eq!(folder.read("a"), old);

    let saved = show(&folder, "--book @a.unfinished")["positions"].as_u64().unwrap();
    folder.refuses(&format!("{BUILD} --out @a"), "--resume continues it");
    folder.run(&format!("{BUILD} --positions {} --depth 1 --out @a --resume", saved + 5));
    let whole = show(&folder, "--book @a");
    assert!(whole["positions"] == saved + 5 && whole["depths"][1] == 8, "{whole}");
    assert!(!folder.path("a.unfinished").exists());
}

#[test]
fn bad_files_and_flags_are_named_and_cost_nothing() {
    let folder = with_book();
    let book = folder.read("a");
    folder.write("cut", &book[..book.len() - 1]);
    folder.write("text", "f5d6");
    for (command, cause) in [
        ("book show f5 --book @cut", "cut: the book is cut off"),
        ("--book @cut", "cut: the book is cut off"),
        ("book show f5 --book @text", "not an Outflank book"),
        ("book merge @a @cut --out @a --overwrite", "cut off"),
        ("book merge builtin --out @a", "--overwrite"),
        ("book import @text --out @b", "expected Edax's"),
        ("book import @a --out @b", "an Outflank book already"),
        ("book build --out @cut --resume", "cannot resume"),
        ("book build --depth 2 --scout-depth 3 --out @b", "scout depth cannot"),
        ("book build --move-cost NaN --out @b", "from 0 to 64"),
        ("book build --level 3 --out @b", "unexpected argument '--level'"),
        ("book build --games f5f5 --out @b", "no position"),
        ("book show --clock 5", "unexpected argument '--clock'"),
    ] {
        folder.refuses(command, cause);
    }
    assert!(folder.read("a") == book && !folder.path("b").exists());
}

#[test]
fn in_a_match_only_the_engine_that_asks_has_the_book() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --positions 9 --depth 5 --out @a"));
    folder.write("openings", "f5");
    let (book, program) = (folder.path("a"), super::common::PROGRAM);
    let words = "--each movetime=1 hash=1 --games 2 --openings @openings --log @log --overwrite";
    let log = |first: &str| {
        folder.run(&format!("match --engine name=one {first} --engine name=two {words}"));
        String::from_utf8(folder.read("log")).unwrap()
    };
    let with_book = log(&format!("book={}", book.display()));
    let from_book: Vec<_> = with_book.lines().filter(|line| line.ends_with(" nodes 0")).collect();
    assert!(!from_book.is_empty() && from_book.iter().all(|line| line.contains(" one]")));
    assert!(log(&format!("cmd='{program}'")).contains("setoption name Book value off"));
}

#[test]
fn a_resumed_build_keeps_its_settings_and_names_those_that_change() {
    let folder = Folder::new();
    let settings = "--games f5f4e3 --depth 3 --move-cost 0 --confidence 100";
    folder.run(&format!("{BUILD} {settings} --out @a"));
    let first = folder.read("a");
    assert_eq!(folder.run(&format!("{BUILD} --resume --out @a")).stderr.lines().count(), 1);
    assert!(folder.read("a") == first);

    let grown = folder.run(&format!("{BUILD} --resume --positions 15 --out @a"));
    assert!(grown.stderr.contains("built with positions 0, not 15;"), "{grown:?}");
    folder.write("b", first);
    folder.run(&format!("{BUILD} {settings} --resume --positions 15 --out @b"));
    assert!(folder.read("a") == folder.read("b"));

    let changed = folder.run(&format!("{BUILD} --resume --games f5f6 --depth 4 --out @a")).stderr;
    assert!(changed.contains("depth 3, not 4") && changed.contains("these games"), "{changed}");
}

#[test]
fn a_book_without_settings_is_resumed_at_its_own_size_and_depth() {
    let folder = with_book();
    folder.run("book merge @a --out @b");
    let told = folder.run(&format!("{BUILD} --resume --out @b")).stderr;
    assert!(told.contains("going on to 40 positions at depth 4"), "{told}");
    assert_eq!(show(&folder, "--book @b")["positions"], 40);
}

#[test]
fn a_build_with_its_own_weights_is_not_resumed_without_them() {
    let folder = Folder::new();
    folder.run("train init --out @weights");
    folder.run(&format!("{BUILD} --positions 2 --depth 1 --weights @weights --out @a"));
    folder.refuses(&format!("{BUILD} --resume --out @a"), "give --weights");
    folder.refuses(
        &format!("{BUILD} --weights @weights --out @weights --overwrite"),
        "also an input",
    );
}

#[test]
fn a_stopped_build_remembers_games_that_it_has_not_searched_yet() {
    let (folder, stopped) = (Folder::new(), outflank::Control::new());
    let mut build = BookBuild { depth: Some(2), ..BookBuild::default() };
    build.roots.add_game(&"f5f4e3".parse().unwrap(), 3);
    stopped.stop();
    let observer = outflank::progress::Observer::new(&stopped, |_| ());
    let built = build.run(BookFile::start(&folder.path("a"), false).unwrap(), &observer);
    assert!(matches!(built, Err(BuildError::Stopped(Some(_)))));
    assert_eq!(show(&folder, "--book @a.unfinished")["positions"], 0);
    folder.run(&format!("{BUILD} --resume --out @a"));
    let whole = show(&folder, "--book @a");
    assert_eq!([&whole["positions"], &whole["depths"]], [&json!(4), &json!([2, 2])]);
}

#[cfg(unix)]
#[test]
fn a_stale_unfinished_book_replaces_nothing_and_is_kept() {
    let folder = Folder::new();
    let running = folder.start(&format!("{BUILD} --positions 9999999 --depth 8 --out @a"));
    super::wait_until(|| folder.path("a.unfinished").exists());
    drop(running);
    folder.run("book merge builtin --out @a");
    let (book, stale) = (folder.read("a"), folder.read("a.unfinished"));
    folder.refuses(&format!("{BUILD} --resume --positions 5 --out @a"), "has changed since");
    assert!(folder.read("a") == book);

    let anew = folder.run(&format!("{BUILD} --positions 5 --depth 2 --overwrite --out @a"));
    assert!(anew.stderr.contains("is kept as") && folder.read("a.unfinished.1") == stale);
}

#[test]
fn a_book_replaces_its_own_input_only_with_more() {
    let folder = with_book();
    folder.write("games", "f5d6");
    folder.run("book export @a --to edax --out @edax");
    for (command, input) in [
        ("book export @a --to edax".to_owned(), "a"),
        ("book import @edax".to_owned(), "edax"),
        (format!("{BUILD} --games @games"), "games"),
        (format!("{BUILD} --games @"), "games"),
    ] {
        let before = folder.read(input);
        folder.refuses(&format!("{command} --out @./{input} --overwrite"), "also an input");
        assert!(folder.read(input) == before);
    }
    folder.run(&format!("{BUILD} --from @a --positions 3 --depth 1 --out @a --overwrite"));
    folder.run("book merge @a --out @a --overwrite");
    assert_eq!(show(&folder, "--book @a")["positions"], 40);
}

#[cfg(unix)]
#[test]
fn show_answers_each_game_before_it_reads_on() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut program = Command::new(super::common::PROGRAM);
    program.args(["book", "show", "-", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut running = super::Running(program.spawn().unwrap());
    let (mut input, output) = (running.0.stdin.take().unwrap(), running.0.stdout.take().unwrap());
    let reader = std::thread::spawn(|| BufReader::new(output).lines().next().unwrap().unwrap());
    writeln!(input, "f5d6c3d3c4").unwrap();
    super::wait_until(|| reader.is_finished());
    assert!(reader.join().unwrap().contains("Tiger"));
}

#[test]
fn show_names_the_file_of_each_position_among_several() {
    let folder = Folder::new();
    folder.write("one.txt", "f5d6\n");
    folder.write("two.txt", "f5f6\nf5d6c3\n");
    let rows = folder.run("book show @one.txt @two.txt --games @ --json").json();
    assert!(rows.len() == 3 && rows[2]["file"].as_str().unwrap().ends_with("two.txt"));
    assert_eq!(moves(&rows[0]).iter().map(|row| number(row, "games")).sum::<f64>(), 1.0);
}

#[test]
fn the_embedded_book_claims_no_more_than_its_depth() {
    let entry = show(&Folder::new(), "f5");
    assert!(entry["depth"] == 20 && moves(&entry).iter().all(|row| row["depth"] == 20), "{entry}");
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_refused_at_its_first_wrong_position() {
    let folder = Folder::new();
    folder.write("huge", b"OUTFLNKB\x01\0\0\0\xff\xff\xff\xff\0\0\0\0");
    let file = std::fs::File::options().write(true).open(folder.path("huge")).unwrap();
    file.set_len(1 << 28).unwrap();
    folder.refuses("book show --book @huge", "a position is impossible");
    folder.refuses("book import /dev/zero --out @a", "expected Edax's");
}
