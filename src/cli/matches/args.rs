//! The command line of `outflank match`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::Shard;
use crate::cli::input::TextArgs;
use crate::cli::output::warn;
use crate::matches::MatchFiles;

const AFTER_HELP: &str = "\
The words of an engine:
  name=TEXT          its name in the results
  cmd=COMMAND        an outside program; without it, this engine plays
  proto=NAME         what that program speaks: uci (the default), ugi, gtp or nboard
  dir=FOLDER         its working folder
  option.NAME=VALUE  one of its UCI options
  init=LINES         commands sent once after the greeting, separated by ;
  restart=on         start it afresh for each game
  depth=N  nodes=N  movetime=MS  tc=SECONDS+INCREMENT
                     the limits of its search
  timemargin=MS      how late a move may be [default: 0 with tc, 1000 with movetime]
  timeout=SECONDS    the longest silence [default: 60 for an untimed move, else 30]
  confidence=P, level=N, elo=N, weights=FILE, hash=MB and every other engine option, by its flag's name

Examples:
  outflank match --engine confidence=73 --engine confidence=99 --each movetime=20 --games 400
  outflank match --engine depth=6 --engine cmd=\"gtp-rhino -b 0 -m 3\" proto=gtp --games 20
  outflank match --gauntlet --engine --engine confidence=60 --engine confidence=90 --each tc=1
  outflank match --engine weights=new.bin --engine --each tc=1+0.02 --sprt 0 10 --out test.jsonl";

/// The flags that make no sense when the games come from files.
const PLAYING_FLAGS: [&str; 12] = [
    "engine",
    "each",
    "gauntlet",
    "games",
    "openings",
    "seed",
    "adjudicate",
    "sprt",
    "shard",
    "concurrency",
    "resume",
    "log",
];

/// Play engines against each other, and measure the difference in Elo
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) engines: EngineWords,
    /// Words for every engine; an engine's own words win
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub(super) each: Vec<String>,
    /// Play the first engine against each of the others, and not a round robin
    #[arg(long)]
    pub(super) gauntlet: bool,
    /// Games of each pairing, two an opening [default: 100; all openings with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000))]
    pub(super) games: Option<u64>,
    /// Transcripts or positions to start from, one a line [default: built in]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(super) openings: Vec<String>,
    #[command(flatten)]
    pub(super) text: TextArgs,
    /// Decides the order of the openings and the engines' random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// End each game at so many empty squares, with its exact score
    #[arg(long, value_name = "EMPTIES")]
    pub(super) adjudicate: Option<u32>,
    /// Games played at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) concurrency: u16,
    /// Stop once it is known whether the first engine leads by ELO0 or by ELO1
    #[arg(long, value_names = ["ELO0", "ELO1"], num_args = 2, action = ArgAction::Set)]
    #[arg(allow_negative_numbers = true, conflicts_with = "shard")]
    pub(super) sprt: Option<Vec<f64>>,
    /// The SPRT's chance of choosing ELO1 when ELO0 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    pub(super) alpha: f64,
    /// The SPRT's chance of choosing ELO0 when ELO1 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    pub(super) beta: f64,
    /// Play only part I of N of the match
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Play nothing, but join the --out files of one match and give its result
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING_FLAGS)]
    pub(super) merge: Vec<PathBuf>,
    /// Print a JSON object for each game, and last one for the result
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) files: FileFlags,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Files", about = None, long_about = None)]
pub(super) struct FileFlags {
    /// Append each game as it ends, as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Write the games in GGF, for GUIs
    #[arg(long, value_name = "FILE")]
    pub ggf: Option<PathBuf>,
    /// Write the games in PGN
    #[arg(long, value_name = "FILE")]
    pub pgn: Option<PathBuf>,
    /// Write a web page of standings, charts, and where each player lost its discs
    #[arg(long, value_name = "FILE.html", value_parser = html_path)]
    pub report: Option<PathBuf>,
    /// Keep every line sent to and from the engines
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Go on with the match in the --out file
    #[arg(long, requires = "out")]
    pub resume: bool,
    /// Replace files that exist, once the match is finished
    #[arg(long, conflicts_with = "resume")]
    pub overwrite: bool,
}

/// Insisting on the extension keeps a slip of the hand from overwriting a file of games.
fn html_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = [".html", ".htm"].iter().any(|end| text.to_ascii_lowercase().ends_with(end));
    if is_html { Ok(text.into()) } else { Err("the page is HTML, so its name must end in .html") }
}

impl FileFlags {
    /// Call it once: it also warns of a flag that has no effect.
    pub(super) fn match_files(&self, inputs: Vec<PathBuf>) -> MatchFiles {
        let Self { out, ggf, pgn, report, log, resume, overwrite } = self.clone();
        if overwrite && [&out, &ggf, &pgn, &log].iter().all(|path| path.is_none()) {
            warn("--overwrite has no effect without --out, --ggf, --pgn or --log");
        }
        MatchFiles { out, ggf, pgn, report, log, resume, overwrite, inputs }
    }

    /// What to say after Ctrl-C.
    pub(super) fn interruption(&self) -> &'static str {
        if self.out.is_some() { "interrupted; --resume plays the rest" } else { "interrupted" }
    }
}

/// The words after each `--engine`. A derived flag would run them all together.
#[derive(Clone, Debug)]
pub(super) struct EngineWords(pub Vec<Vec<String>>);

impl clap::Args for EngineWords {
    fn augment_args(command: Command) -> Command {
        command.arg(
            Arg::new("engine")
                .long("engine")
                .value_name("KEY=VALUE")
                .help("One engine; give two, or more for a round robin")
                .num_args(0..)
                .action(ArgAction::Append),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineWords {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
