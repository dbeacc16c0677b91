//! `outflank spsa`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, Played, number};

/// Black wins with a2, and loses with b1.
const ONE_CHOICE: &str = "--XXOOXO-OOOOOXO-OOOOXOOOOOXOOXOXXXXOOXOXXXXOXOOXXXOOOOOXXXXXXXX X";
const FIVE_OPTIONS: &str = "\
Alpha, int, 40, 0, 100, 15, 0.01
Beta, int, 100, -500, 500, 150, 0.01
Gamma, float, 5.5, 0, 10, 1.5, 0.01
Delta, int, 9, 1, 21, 3, 0.01
Idle, int, 50, 0, 100, 15, 0.01
";
const MOCK: &str = "--engine cmd='/bin/sh mock'";
const RULES: &str = "--params params --openings opening --adjudicate 3";

fn with_mock() -> Folder {
    let folder = Folder::for_command("spsa");
    folder.write("mock", include_str!("optimum.sh"));
    folder.write("opening", ONE_CHOICE);
    folder.write("params", FIVE_OPTIONS);
    folder
}

/// The mock, which does `fault` when it is asked for the third move of its life.
fn faulty(fault: &str) -> String {
    let fault = format!("[ $((moves += 1)) = 3 ] && {{ {fault}; }}");
    let command = format!("cmd=/bin/sh mock {}", shlex::try_quote(&fault).unwrap());
    format!("--engine name=bot {}", shlex::try_quote(&command).unwrap())
}

fn games_in(folder: &Folder, name: &str) -> usize {
    folder.read(name).matches("{\"game\":").count()
}

#[test]
fn the_hidden_optimum_is_found_and_wins_the_closing_match() {
    let folder = with_mock();
    let Played { games: progress, summary, .. } =
        folder.play(&format!("{MOCK} {RULES} --games 2000 --plot paths.svg"));
    // Each starts three tenths of its range from the optimum.
    for (name, best, range) in [
        ("Alpha", 70.0, 100.0),
        ("Beta", -200.0, 1000.0),
        ("Gamma", 2.5, 10.0),
        ("Delta", 15.0, 20.0),
    ] {
        assert!((number(&summary["params"][name]) - best).abs() < 0.08 * range, "{summary}");
    }
    assert!((number(&summary["params"]["Idle"]) - 50.0).abs() < 25.0, "{summary}");
    assert!(summary["params"]["Alpha"].is_i64() && summary["params"]["Gamma"].is_f64());
    assert_eq!(
        [&summary["match"]["name"], &summary["match"]["games"]],
        [&json!("tuned"), &json!(200)]
    );
    assert!(number(&summary["match"]["wins"]) > 140.0, "{summary}");
    assert_eq!((progress.len(), &progress[0]["games"]), (19, &json!(100)));
    assert_eq!(folder.read("starts").lines().count(), 2);
    let picture = folder.read("paths.svg");
    assert!(["Alpha: 40 to", "Gamma: 5.5 to", "Idle: 50 to"].iter().all(|it| picture.contains(it)));
}

#[test]
fn workers_a_cut_file_and_shards_all_give_the_values_of_a_plain_run() {
    let (folder, run) = (with_mock(), format!("{MOCK} {RULES} --games 60"));
    let values = |words: &str| {
        let summary = folder.play(words).summary;
        (summary["params"].clone(), summary["match"]["pairs"].clone())
    };
    let expected = values(&format!("{run} --out whole"));
    assert_eq!(values(&format!("{run} --concurrency 3")), expected);

    let whole = folder.read("whole");
    for length in [9, whole.find("{\"game\":32,").unwrap() + 5, whole.len() - 500, whole.len()] {
        folder.write("cut", &whole[..length]);
        assert_eq!(values(&format!("{run} --out cut --resume")), expected);
        assert_eq!(games_in(&folder, "cut"), 80);
    }

    // Thirty pairs are four batches, and the closing match is a fifth.
    for batch in 1..=5 {
        for part in 1..=2 {
            folder.write(&format!("part{part}"), folder.read("joined"));
            folder.play(&format!("{run} --shard {part}/2 --out part{part} --resume"));
        }
        let merge = folder.run("--merge part1 part2 --out joined --overwrite");
        assert_eq!(merge.status, Some(i32::from(batch < 5)), "{merge:?}");
    }
    assert_eq!(values("--merge joined"), expected);
}

#[test]
fn another_run_or_a_foreign_file_is_not_resumed() {
    let folder = with_mock();
    folder.play(&format!("{MOCK} {RULES} --games 4 --out out"));
    let before = folder.read("out");
    folder.write("notes", "no line end");
    for (words, cause) in [
        ("--games 4 --out out", "--resume continues it"),
        ("--games 6 --out out --resume", "games 4, not 6"),
        ("--games 4 --seed 2 --out out --resume", "seed 1, not 2"),
        ("--games 4 --out notes --resume", "not from `outflank spsa --out`"),
        ("--games 4 --out params --overwrite", "also an input"),
    ] {
        folder.assert_refused(&format!("{MOCK} {RULES} {words}"), 1, cause);
    }
    assert_eq!([folder.read("out"), folder.read("params")], [before, FIVE_OPTIONS.into()]);
}

#[test]
fn this_engine_is_tuned_alike_inside_and_outside_and_nothing_leaks_between_games() {
    let folder = Folder::for_command("spsa");
    let tuned = |engine: &str, params: &str| {
        folder.write("params", params);
        let words = format!("--engine {engine} nodes=300 hash=1 --params params --adjudicate 8");
        folder.play(&format!("{words} --games 16 --match-games 4"))
    };
    let params = "max-loss, float, 6, 0, 30, 4, 0.1\nConfidence, int, 73, 50, 99, 5, 0.02";
    let inside = tuned("", params).summary["params"].clone();
    assert_ne!(inside, json!({"max-loss": 6.0, "Confidence": 73}));
    assert_eq!(tuned("cmd=OUTFLANK", params).summary["params"], inside);

    // Under a limit of nodes, whatever a side remembered would tilt some pair.
    let Played { summary, stderr, .. } = tuned("", "Move Overhead, int, 500, 0, 1000, 100, 1");
    assert_eq!(summary["params"], json!({"Move Overhead": 500}));
    assert_eq!(summary["match"]["pairs"], json!([0, 0, 2, 0, 0]));
    assert_eq!(stderr.matches("Move Overhead has no effect").count(), 1, "{stderr}");
}

#[test]
fn what_the_engine_cannot_take_is_refused_before_any_game() {
    let folder = with_mock();
    for (engine, line, status, cause) in [
        (MOCK, "Omega, int, 1, 0, 9, 1, 0.1", 1, "no option Omega; it has Alpha, Beta"),
        (MOCK, "Alpha, int, 1, 0, 101, 1, 0.1", 1, "Alpha cannot be 101: it lists max 100"),
        (MOCK, "Delta, int, 1, 0, 9, 1, 0.1", 1, "min 1"),
        (MOCK, "Alpha, float, 1, 0, 9, 1, 0.1", 1, "a whole number"),
        (MOCK, "Ponder, int, 1, 0, 1, 1, 0.1", 1, "only true, false"),
        ("--engine", "Omega, int, 1, 0, 9, 1, 0.1", 2, "unknown option \"Omega\""),
        ("--engine", "confidence, float, 70, 40, 99, 1, 0.1", 2, "from 50 to 100"),
        ("--engine cmd=OUTFLANK", "confidence, float, 70, 40, 99, 1, 0.1", 1, "from 50 to 100"),
        ("--engine cmd=OUTFLANK proto=gtp", "Hash, int, 2, 1, 9, 1, 0.1", 2, "only UCI and UGI"),
        ("--engine --engine", "Hash, int, 2, 1, 9, 1, 0.1", 2, "once"),
    ] {
        folder.write("params", line);
        folder.assert_refused(
            &format!("{engine} --params params --games 9 --out out"),
            status,
            cause,
        );
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_file_of_parameters_is_read_as_people_save_it() {
    let folder = Folder::for_command("spsa");
    folder.write("opening", ONE_CHOICE);
    let read = |text: &[u8]| {
        folder.write("params", text);
        folder.play(&format!(
            "--engine hash=1 {RULES} --games 2 --match-games 0 --out out --overwrite"
        ));
        folder.read("out").lines().next().unwrap().parse::<Value>().unwrap()["spsa"]["params"]
            .take()
    };
    let clean =
        "Move Overhead, int, 30, 0, 100, 5, 0.002\nconfidence, float, 72.5, 50, 99, 2.5, 0.02";
    let expected = read(clean.as_bytes());
    assert_eq!(
        [&expected[0]["name"], &expected[1]["value"]],
        [&json!("Move Overhead"), &json!(72.5)]
    );
    let sheet = clean.replace(", ", ";").replace('.', ",");
    for text in [
        format!("\u{feff}Run 3\r\n\r\nName,Type,Value,Min,Max,C_end,R_end\r\n{clean},,\r\n,,,\r\n"),
        format!("# old, int, 1, 0, 2, 1, 1\n{clean} // the best so far"),
        clean.replace(", ", "\t").replace("int", "INT").replace("30", "30.0").replace('\n', "\r"),
        clean.replace(',', "").replace("0.002", "2e-3"),
        clean.replace(", ", ",\t"),
        clean.replace("Move ", "Move\u{a0}") + ", a note",
        clean.replace("int, ", "").replace("confidence", "option.confidence"),
        format!("\"{}\"", sheet.replace(';', "\",\"").replace('\n', "\"\n\"")),
        format!("name;type;value;min;max;c_end;r_end\n{sheet}"),
    ] {
        assert_eq!(read(text.as_bytes()), expected, "{text}");
    }
    let wide = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(read(&wide), expected);

    for (text, cause) in [
        ("", "there is no parameter"),
        ("\nHash, int, 2, 1, 9, 1", "line 2: expected `name, int or float"),
        ("Hash, int, 2, 1, 9, 0,5, 0,002", "line 1: expected"),
        ("Hash,int,#VALUE!,1,9,1,0.1", "line 1: expected"),
        ("Hash, itn, 2, 1, 9, 1, 0.1", "neither int nor float"),
        ("Hash, int, two, 1, 9, 1, 0.1", "value \"two\" is no number"),
        ("Hash, int, 2, 1, 9, NaN, 0.1", "c_end"),
        ("Hash;int;2;1;1,000;1;0,1", "decimals or thousands"),
        ("Hash, int, 20, 1, 9, 1, 0.1", "20 is not from 1 to 9"),
        ("Hash, int, 2, 9, 1, 1, 0.1", "min 9 is not below max 1"),
        ("Hash, int, 2, 1, 9, 0, 0.1", "above 0"),
        ("Hash, int, 2, 1, 9, 1, 0.1\nhash, int, 2, 1, 9, 1, 0.1", "line 2: hash comes twice"),
        ("name, type, min, max, value, c_end, r_end", "the columns must be"),
    ] {
        folder.write("params", text);
        folder.assert_refused("--engine --params params --games 2", 1, cause);
    }
}

#[test]
fn a_crash_a_hang_or_a_flood_costs_only_its_own_game() {
    for (fault, words, reason) in
        [("exit 1", "", "crash"), ("sleep 600", "tc=0.5", "time"), ("yes", "", "flood")]
    {
        let folder = with_mock();
        let words =
            format!("{} {words} {RULES} --games 6 --match-games 2 --out out", faulty(fault));
        let Played { summary, stderr, .. } = folder.play(&words);
        assert!(stderr.contains(&format!("bot forfeits ({reason})")), "{stderr}");
        assert!(number(&summary["forfeits"]) >= 2.0 && summary["complete"] == true, "{summary}");
        assert_eq!(games_in(&folder, "out"), 8);
    }
}

#[test]
fn an_interrupt_or_a_kill_costs_no_finished_game() {
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let folder = with_mock();
        let engine = faulty("mkdir stuck && sleep 600");
        let words = format!("{engine} timeout=600 {RULES} --games 20 --out out --resume");
        let mut command = folder.command(&format!("{words} --json"));
        let process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("stuck").exists() || games_in(&folder, "out") < 4 {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", process.id());
        std::process::Command::new("/bin/sh").args(["-c", &kill]).status().unwrap();
        let output = process.wait_with_output().unwrap();
        assert_eq!(output.status.code(), status);
        let told = String::from_utf8(output.stdout).unwrap();
        assert_eq!(told.contains("{\"params\":"), signal == "INT");

        let kept = folder.read("out");
        let resumed = folder.play(&words).summary;
        assert!(folder.read("out").starts_with(&kept));
        assert_eq!(
            resumed["params"],
            folder.play(&format!("{MOCK} {RULES} --games 20")).summary["params"]
        );
    }
}
