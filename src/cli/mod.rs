//! The command line: parses it, runs one command, and turns the result into an exit status.

mod batch;
mod bench;
mod book;
mod convert;
mod files;
mod flags;
mod input;
mod interrupt;
mod jobs;
mod matches;
mod measure;
mod observer;
mod output;
mod perft;
mod pick;
pub(crate) mod play;
mod plot;
mod review;
mod serve;
mod train;
mod verify;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};

use self::measure::{compare, tune};
use self::output::{Outcome, UsageError, print_line, warn};
use crate::formats::Reader;

const EXAMPLES: &str = "\
Examples:
  outflank play --level 3                 play against the engine in the terminal
  outflank analyze f5d6c3 --multipv all   score every move after these three
  outflank solve endgames.obf --json      solve a file of positions exactly
  outflank                                talk UCI, UGI, GTP, NBoard or Cassio on stdin

Set OUTFLANK_LOG=debug for a log on stderr.";

/// A Reversi (Othello) engine. Without a command it speaks a GUI's protocol on stdin and stdout.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    protocol: serve::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    Play(play::Args),
    Solve(batch::SolveArgs),
    Verify(verify::Args),
    Jobs(jobs::Args),
    Analyze(batch::AnalyzeArgs),
    Review(review::Args),
    Puzzles(review::puzzles::Args),
    Convert(convert::Args),
    Book(book::Args),
    Match(matches::Args),
    Rate(matches::rate::Args),
    Spsa(matches::spsa::Args),
    Tune(tune::Args),
    Compare(compare::Args),
    Train(train::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    /// Print the numbers of the search, as `spsa --params` reads them
    #[cfg(feature = "tunable")]
    Params,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(outflank completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Runs the `outflank` program with the arguments of this process.
pub fn main() -> ExitCode {
    main_with(std::env::args_os().collect()).into()
}

/// Runs the program with `words` as its name and arguments, and gives its exit status. Call it
/// once: it takes over the log and signals, and may end the process.
pub fn main_with(words: Vec<OsString>) -> u8 {
    output::start_log();
    let words = serve::translate_flags(words);
    let cli = parse(words.unwrap_or_else(|error| error.exit()));
    match run(cli) {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Flawed) => 1,
        Ok(Outcome::Interrupted) => interrupt::INTERRUPTED_STATUS,
        // Whoever closed the pipe has all the output they want.
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            warn(format_args!("{error:#}{}", files::hint(&error)));
            if error.is::<UsageError>() { 2 } else { 1 }
        }
    }
}

fn parse(words: Vec<OsString>) -> Cli {
    let words: Vec<_> = words.into_iter().map(shield_record).collect();
    Cli::try_parse_from(&words).unwrap_or_else(|mut error| {
        // Of `-depth`, the parser would name only the first letter.
        let mut texts = words.iter().filter_map(|word| word.to_str());
        if let Some(ContextValue::String(blamed)) = error.get(ContextKind::InvalidArg)
            && blamed.len() == 2
            && let Some(whole) = texts.find(|text| text.starts_with(blamed))
        {
            error.insert(ContextKind::InvalidArg, ContextValue::String(whole.into()));
        }
        error.exit()
    })
}

/// A board may start with hyphens. A space before it keeps it from being taken for a flag.
fn shield_record(word: OsString) -> OsString {
    let is_record = |text: &&str| {
        let is_flag = text.contains('=') || text.len() < "-depth8".len() && !text.contains(' ');
        text.starts_with('-') && !is_flag && Reader::typed(text).is_some()
    };
    word.to_str().filter(is_record).map(|text| format!(" {text}").into()).unwrap_or(word)
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    interrupt::survive_file_size_limit()?;
    match cli.command {
        None => serve::run(cli.protocol),
        Some(Command::Play(args)) => play::run(args),
        Some(Command::Solve(args)) => batch::solve(args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::Jobs(args)) => jobs::run(args),
        Some(Command::Analyze(args)) => batch::analyze(args),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Puzzles(args)) => review::puzzles::run(args),
        Some(Command::Convert(args)) => convert::run(args),
        Some(Command::Book(args)) => book::run(args),
        Some(Command::Match(args)) => matches::run(args),
        Some(Command::Rate(args)) => matches::rate::run(args),
        Some(Command::Spsa(args)) => matches::spsa::run(args),
        Some(Command::Tune(args)) => tune::run(args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Perft(args)) => perft::run(args),
        #[cfg(feature = "tunable")]
        Some(Command::Params) => {
            crate::parameters().try_for_each(print_line)?;
            Ok(Outcome::Done)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "outflank", &mut script);
            print_line(String::from_utf8_lossy(&script).trim_end())?;
            Ok(Outcome::Done)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .root_cause()
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_commands_are_well_formed() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
