use super::Folder;
use super::common::BEFORE_PASS;

const PLAY: &str = "train selfplay --games 30 --depth 2 --exact 8";

#[test]
fn self_play_repeats_and_resumes_after_a_cut_anywhere() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @whole"));
    let whole = folder.read("whole");
    for length in [0, 17, 40, 41, 1000, whole.len() - 1, whole.len()] {
        folder.write("cut", &whole[..length]);
        folder.run(&format!("{PLAY} --out @cut --resume"));
        assert!(folder.read("cut") == whole, "cut at {length}");
    }
    folder.run(&format!("{PLAY} --seed 2 --out @other"));
    assert!(folder.read("other")[100..] != whole[100..]);
}

#[test]
fn shards_merge_into_the_file_of_a_single_run() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @whole"));
    for part in 1..=3 {
        folder.run(&format!("{PLAY} --shard {part}/3 --out @{part}"));
    }
    folder.run("train merge @3 @1 @2 --out @merged");
    assert!(folder.read("merged") == folder.read("whole"));
    folder.refuses("train merge @1 @2 --out @partial", "not shard");
    assert!(!folder.path("partial").exists());
}

#[test]
fn stored_games_are_never_harmed_and_bad_ones_are_named() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @games"));
    let games = folder.read("games");
    folder.refuses(&format!("{PLAY} --out @games"), "--overwrite");
    folder.refuses(&format!("{PLAY} --seed 2 --out @games --resume"), "other settings");
    folder.refuses("train fit @games --out @games", "--overwrite");
    assert!(folder.read("games") == games);

    let changed =
        |index: usize| [&games[..index], &[games[index] ^ 4], &games[index + 1..]].concat();
    for (bytes, cause) in
        [(changed(0), "not a file of"), (changed(8), "version 5"), (changed(60), "damaged")]
    {
        folder.write("bad", &bytes);
        folder.refuses("train fit @bad --out @weights", cause);
        folder.refuses(&format!("{PLAY} --out @bad --resume"), cause);
        assert!(folder.read("bad") == bytes);
    }
    folder.refuses("analyze f5 --weights @games", "not an Outflank weights file");
}

#[test]
fn a_slow_pace_keeps_more_of_the_first_weights() {
    let folder = Folder::new();
    folder.write("first", include_bytes!("../../src/eval/weights.bin"));
    folder.run(&format!("{PLAY} --out @games"));
    for pace in [1, 100] {
        folder.run(&format!("train fit @games --weights @first --pace {pace} --out @{pace}"));
    }
    let score = |weights| {
        let answer = folder.run(&format!("analyze f5d6c3 --depth 1 --json --weights @{weights}"));
        answer.json()[0]["score"].as_f64().unwrap()
    };
    let [slow, fast] = ["1", "100"].map(|weights| (score(weights) - score("first")).abs());
    assert!(slow < fast / 2.0, "{slow} {fast}");
}

#[test]
fn one_generation_from_nothing_beats_knowing_nothing() {
    let folder = Folder::new();
    folder.run("train init --out @blank");
    folder.run("train selfplay --games 3000 --depth 1 --exact 7 --label-from 20 --weights @blank --out @games");
    folder.run("train fit @games --hindsight 100 --out @fitted");
    folder.run("train calibrate @games --weights @fitted --positions 8 --out @weights");

    let nodes = |weights| {
        let flags = format!("--depth 8 --threads 1 --json --weights @{weights}");
        let answer = folder.run(&format!("analyze {BEFORE_PASS} {flags}"));
        answer.json()[0]["nodes"].as_u64().unwrap()
    };
    assert!(nodes("weights") < nodes("fitted"), "only calibrated weights prune");

    let [new, old] =
        ["weights", "blank"].map(|name| format!("weights={}", folder.path(name).display()));
    let words = [
        "match", "--engine", &new, "--engine", &old, "--each", "depth=2", "--games", "100",
        "--json",
    ];
    let result = super::common::run(&words, "").json().pop().unwrap();
    assert!(result["wins"].as_u64().unwrap() > 70, "{result}");
}

#[test]
fn games_that_a_damaged_count_of_moves_hides_are_not_dropped_in_silence() {
    let folder = Folder::new();
    folder.run(&format!("{} --out @start", PLAY.replace("30", "26")));
    folder.run(&format!("{PLAY} --out @games"));
    let (start, mut games) = (folder.read("start"), folder.read("games"));
    folder.write("cut", &games[..start.len() + 20]);
    let run = folder.run("train merge @cut --out @mended");
    assert!(run.stderr.contains("after 26 games, dropped a game that is cut short"), "{run:?}");

    games[start.len() + 4] = u8::MAX;
    folder.write("games", games);
    let dropped = "after 26 games, dropped a damaged game and the 3 behind it";
    folder.refuses("train merge @games --out @merged", dropped);
    assert!(folder.read("merged") == start && folder.read("mended") == start);
}

#[test]
fn no_step_replaces_its_own_input_with_less() {
    let folder = Folder::new();
    folder.run("train init --out @weights");
    folder.run(&format!("{PLAY} --shard 1/2 --out @long"));
    folder.run(&format!("{} --shard 2/2 --out @short", PLAY.replace("30", "10")));
    folder.run(&format!("{PLAY} --out @games"));
    let games = folder.read("games");
    folder.write("cut", &games[..games.len() - 1]);
    for (command, file) in [
        ("train fit @games", "games"),
        ("train calibrate @games --positions 8", "games"),
        ("train merge @long @short", "long"),
        ("train merge @cut", "cut"),
        ("train selfplay --games 1 --depth 1 --exact 4 --weights @weights", "weights"),
    ] {
        let before = folder.read(file);
        folder.refuses(&format!("{command} --out @{file} --overwrite"), "is also an input");
        assert!(folder.read(file) == before, "{command}");
    }
}

#[test]
fn a_resumed_run_says_what_differs() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @games"));
    let other = "train selfplay --games 30 --depth 3 --exact 9 --out @games --resume";
    folder.refuses(other, "depth 2, not 3; exact 8, not 9");
    let fewer = folder.run(&format!("{} --out @games --resume", PLAY.replace("30", "10")));
    assert!(fewer.stderr.contains("up to game 30"), "{fewer:?}");
}

#[test]
fn a_folder_stands_for_its_files_of_games() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shards")).unwrap();
    folder.write("shards/notes.txt", "two shards");
    folder.refuses("train fit @shards --out @weights", "holds no file of self-play games");
    folder.run(&format!("{PLAY} --out @whole"));
    for part in 1..=2 {
        folder.run(&format!("{PLAY} --shard {part}/2 --out @shards/{part}"));
    }
    folder.run("train merge @shards --out @merged");
    assert!(folder.read("merged") == folder.read("whole"));
    assert!(folder.run("train fit @shards --out @weights").stdout.starts_with("30 games"));
}

#[test]
fn a_fit_repeats_itself() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @games"));
    let fit = |name: &str, flags: &str| {
        folder.run(&format!("train fit @games --threads 2 {flags} --out @{name}"));
        folder.read(name)
    };
    let first = fit("first", "--seed 1");
    assert!(first == fit("again", "--seed 1") && first != fit("other", "--seed 2"));
}

#[test]
#[cfg(unix)]
fn an_interrupted_fit_gives_what_it_has_learned_but_replaces_no_file() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out @games"));
    folder.write("old", "precious");
    for name in ["new", "old"] {
        let command = format!("train fit @games --epochs 4000000000 --out @{name} --overwrite");
        let (status, _) = folder.interrupt(&command, "held out");
        assert_eq!(status, Some(130));
    }
    folder.run("analyze f5 --depth 1 --weights @new");
    assert_eq!(folder.read("old"), b"precious");
}

const GENERATION: &str = r#"{ "games": 200, "depth": 1, "exact": 6, "label_from": 20,
    "fit": { "window": 2, "lambda": 0.95, "learning_rate": 1, "epochs": 1 } }"#;

fn recipe(generations: &[&str]) -> String {
    let last = r#""match": { "games": 4, "each": ["depth=1", "hash=1"] }"#;
    format!(r#"{{ "version": 1, "seed": 7, "generations": [{}], {last} }}"#, generations.join(","))
}

#[test]
fn a_recipe_goes_on_after_a_stop_and_keeps_its_settings() {
    let (folder, run) = (Folder::new(), "train run @recipe --out");
    folder.write("recipe", recipe(&[GENERATION; 2]));
    let told = folder.run(&format!("{run} @whole --threads 1")).stdout;
    assert!(told.contains("fitted-2.bin") && told.contains("do not clearly win"), "{told}");

    folder.write("recipe", recipe(&[GENERATION]));
    folder.run(&format!("{run} @parts --threads 3"));
    folder.write("parts/games-2.bin", &folder.read("whole/games-2.bin")[..999]);
    folder.write("recipe", format!("\u{feff}{}", recipe(&[GENERATION; 2])));
    folder.run(&format!("{run} @parts --threads 3"));
    assert!(folder.read("parts/fitted-2.bin") == folder.read("whole/fitted-2.bin"));
    assert!(!folder.run(&format!("{run} @parts")).stdout.contains("positions to fit to"));

    folder.refuses(&format!("{run} @parts --scale 50"), "games 200, not 100");
    folder.write("recipe", recipe(&[GENERATION; 2]).replace(r#""seed": 7"#, r#""seed": 8"#));
    folder.refuses(&format!("{run} @parts"), "seed 7, not 8");
}

#[test]
fn a_faulty_recipe_is_refused_before_any_work() {
    let folder = Folder::new();
    for (right, wrong, cause) in [
        ("0.95", "95", "generation 1: lambda must be from 0 to 1"),
        ("epochs", "passes", "unknown field `passes`"),
        ("depth=1", "depth=none", "match: "),
        (r#""version": 1"#, r#""version": 2"#, "version 2"),
        (r#""seed""#, r#""model": { "huber_discs": -1 }, "seed""#, "above 0"),
    ] {
        folder.write("recipe", recipe(&[GENERATION]).replace(right, wrong));
        folder.refuses("train run @recipe --out @run", cause);
        assert!(!folder.path("run").exists());
    }
}

#[test]
fn the_recipe_of_the_repository_is_sound() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/recipe.json");
    outflank::train::Recipe::read(path.as_ref()).unwrap();
    let recipe: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(recipe["weights"].is_null(), "it starts from nothing");
}
