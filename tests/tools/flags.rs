//! No flag is ignored in silence, and the help shows the defaults that are in force.

use std::process::Command;

use super::Folder;
use super::common::{PROGRAM, SMALL_ENDGAME};

/// Quick runs of the commands that take engine options.
const COMMANDS: [&str; 7] = [
    "play --side white --depth 1",
    "solve @endgame --json",
    "analyze @positions --depth 13 --nodes 20000 --json",
    "review @game --depth 6 --nodes 2000 --json",
    "tune --depth 6 --positions 1 --sample-size 99 --json",
    "tune --nodes 2000 --positions 2 --sample-size 99 --json",
    "compare --depth 3 --positions 3 --simulations 60 --json",
];

/// A value for each engine option that changes some result, or that cannot be met.
const VALUES: [(&str, &str); 18] = [
    ("threads", "3"),
    ("hash", "3"),
    ("kernel", "portable"),
    ("weights", "absent"),
    ("book", "absent"),
    ("confidence", "50"),
    ("confidence-schedule", "60:50"),
    ("endgame-confidence", "50"),
    ("algorithm", "mcts"),
    ("mcts-policy", "flat"),
    ("mcts-leaf", "eval"),
    ("exploration", "0"),
    ("multipv", "3"),
    ("seed", "4"),
    ("level", "1"),
    ("elo", "0"),
    ("max-loss", "30"),
    ("move-overhead", "0"),
];

/// These runs print only moves, or end before the endgame, so pruning rarely shows in them.
const UNSEEN: [(&str, &str); 4] = [
    ("play", "confidence"),
    ("play", "confidence-schedule"),
    ("play", "endgame-confidence"),
    ("review", "endgame-confidence"),
];

/// Each flag in a command's help, with the default that it shows.
fn help(command: &str) -> Vec<(String, Option<String>)> {
    let text = Folder::new().run(format!("{command} --help").trim()).stdout;
    let (options, _) = text.split_once("Example").unwrap_or((&text, ""));
    let mut entries: Vec<String> = Vec::new();
    for line in options.lines() {
        if line.starts_with("      --") || line.starts_with("  -") {
            entries.push(String::new());
        }
        entries.last_mut().into_iter().for_each(|entry| *entry += &format!(" {}", line.trim()));
    }
    let read = |entry: &String| {
        let flag = entry.split("--").nth(1).unwrap().split([' ', '=']).next().unwrap();
        let default = entry.split_once("[default: ").and_then(|(_, rest)| rest.split(']').next());
        (flag.to_owned(), default.map(str::to_owned))
    };
    entries.iter().map(read).collect()
}

fn with_inputs() -> Folder {
    let folder = Folder::new();
    // The first has 14 empty squares, where a solve can prune.
    let game = include_str!("../../src/bench/games.txt").lines().next().unwrap();
    folder.write("endgame", format!("{}\n{SMALL_ENDGAME}\n", &game[..92]));
    folder.write("positions", format!("{}\n{}\n", &game[..40], &game[..94]));
    folder.write("game", &game[..20]);
    folder
}

/// All that a run shows, its log included, but for times.
fn behaviour(folder: &Folder, command: &str) -> (String, String) {
    let mut program = Command::new(PROGRAM);
    let output = program.args(folder.words(command)).env("OUTFLANK_LOG", "debug").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    let set_up = stderr.lines().filter_map(|line| Some(line.split_once("] ")?.1));
    let stdout = String::from_utf8(output.stdout).unwrap();
    let fields =
        stdout.split(',').filter(|field| !field.contains("seconds") && !field.contains("speedup"));
    let shown: Vec<_> = fields.chain(set_up.filter(|line| line.contains("kernel"))).collect();
    (format!("{:?} {shown:?}", output.status.code()), stderr)
}

#[test]
fn every_engine_option_is_covered_here() {
    let own = ["protocol", "depth", "nodes", "movetime", "help", "version"];
    for (flag, _) in help("") {
        assert!(own.contains(&&*flag) || VALUES.iter().any(|(known, _)| *known == flag), "{flag}");
    }
}

#[test]
fn every_engine_option_of_every_command_has_an_effect_or_is_named() {
    let folder = with_inputs();
    let mut silent = Vec::new();
    for command in COMMANDS {
        let seed = if command.starts_with("play") { " --seed 1" } else { "" };
        let command = format!("{command}{seed} --threads 1 --hash 1");
        let (usual, _) = behaviour(&folder, &command);
        assert!(usual.starts_with("Some(0)") && usual == behaviour(&folder, &command).0, "{usual}");
        for (flag, value) in VALUES {
            let (changed, stderr) = behaviour(&folder, &format!("{command} --{flag} {value}"));
            let is_named = [" ", "'"].iter().any(|end| stderr.contains(&format!("--{flag}{end}")))
                || stderr.contains("absent");
            // On a CPU without vector instructions, the portable kernel is the usual one.
            let is_usual = flag == "kernel" && usual.contains("portable");
            let is_unseen = UNSEEN.contains(&(command.split(' ').next().unwrap(), flag));
            if changed == usual && !is_named && !is_usual && !is_unseen {
                silent.push(format!("{command} --{flag} {value}"));
            }
        }
    }
    assert!(silent.is_empty(), "{silent:#?}");
}

#[test]
fn spelling_out_the_defaults_of_the_help_changes_nothing() {
    let folder = with_inputs();
    for (command, flags) in [
        ("solve @endgame --json --threads 1", &["confidence", "endgame-confidence", "hash"][..]),
        ("review f5d6 --json --threads 1", &["level", "confidence"]),
        ("analyze f5 --depth 1 --json", &["threads", "multipv", "weights"]),
        ("compare --depth 2 --positions 1 --simulations 9 --json", &["threads", "seed"]),
    ] {
        let defaults = help(command.split(' ').next().unwrap());
        for flag in flags {
            let (_, default) = defaults.iter().find(|(name, _)| name == flag).unwrap();
            let spelled = format!("{command} --{flag} {}", default.as_ref().unwrap());
            assert_eq!(behaviour(&folder, &spelled).0, behaviour(&folder, command).0, "{spelled}");
        }
    }
}

#[test]
fn an_idle_flag_is_refused_if_it_misleads_and_otherwise_draws_a_warning() {
    let folder = with_inputs();
    for (command, flag, status) in [
        ("analyze f5 --depth 1", "--mcts-leaf eval", 2),
        ("analyze f5 --depth 1 --algorithm alphabeta", "--mcts-leaf eval", 0),
        ("analyze f5 --nodes 9 --algorithm mcts", "--confidence 90", 0),
        ("analyze f5 --nodes 9 --algorithm mcts --mcts-policy flat", "--exploration 1", 0),
        ("analyze f5 --depth 1", "--seed 4", 0),
        ("tune --depth 1 --positions 1", "--overwrite", 0),
        ("match --engine --engine --each depth=1 --games 2", "--overwrite", 0),
    ] {
        let run = folder.attempt(&format!("{command} {flag}"));
        let message = format!("{} has no effect", flag.split(' ').next().unwrap());
        assert!(run.status == Some(status) && run.stderr.contains(&message), "{command}: {run:?}");
    }
    for command in ["tune --level", "solve @endgame --algorithm", "analyze f5 --max-loss"] {
        folder.refuses(&format!("{command} 4"), "unexpected argument");
    }
}

#[test]
fn an_unknown_flag_is_named_whole_by_every_command() {
    let folder = Folder::new();
    let text = folder.run("--help").stdout;
    let listed = text.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"play"));
    let board = format!("{}OX------XO{}X", "-".repeat(27), "-".repeat(27));
    for command in commands.into_iter().filter(|&command| command != "help") {
        for words in ["--clock", "--clock 50", "-clock 50", &format!("--clock 50 {board}")] {
            let flag = words.split(' ').next().unwrap();
            folder.refuses(&format!("{command} {words}"), &format!("unexpected argument '{flag}'"));
        }
    }
    folder.run(&format!("analyze --depth 1 {board}"));
}
