//! The commands that measure the search itself, and the flags that they share.

pub(crate) mod compare;
mod tables;
pub(crate) mod tune;

use anyhow::ensure;

use super::input::InputArgs;
use super::interrupt;
use super::output::{Outcome, warn};
use crate::Options;
use crate::measure::{Error, Positions, TestPosition};
use crate::storage::Destination;

const INPUT_HELP: &str = "Files or folders of positions or games, - for standard input, or one \
    position [default: built in]";

/// They are all held in memory, and each is searched many times.
const MOST_POSITIONS: usize = 1_000_000;

/// The result of a measurement; none if Ctrl-C came before there was one.
fn unless_stopped<T>(result: Result<T, Error>) -> anyhow::Result<Option<T>> {
    match result {
        Err(Error::Stopped(_)) => Ok(None),
        Err(Error::Storage(error)) => Err(error.into()),
        result => Ok(Some(result?)),
    }
}

/// How a measurement ends whose input had this `outcome`.
fn ending(outcome: Outcome) -> Outcome {
    if !interrupt::is_requested() {
        return outcome;
    }
    warn("interrupted; any figures rest on the work that was finished");
    Outcome::Interrupted
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None, mut_arg("input", |input| input.help(INPUT_HELP)))]
struct PositionArgs {
    #[command(flatten)]
    input: InputArgs<false>,
    /// Use at most the first N positions [default: all of INPUT; built in, 62, or 1240 at equal cost]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_POSITIONS as i64))]
    positions: Option<u32>,
    /// Search to the end of the game, and measure against exact scores
    #[arg(long, conflicts_with = "depth")]
    solve: bool,
}

impl PositionArgs {
    /// `file`, unless the command also reads it.
    fn apart(&self, file: Destination, options: &Options) -> anyhow::Result<Destination> {
        Ok(file.apart_from(&self.input.words)?.apart_from(options.files())?)
    }

    /// Bad records are named on stderr and left out.
    fn load(&self) -> anyhow::Result<(Positions, Outcome)> {
        let count = self.positions.map(|count| count as usize);
        let (mut given, mut outcome) = (Vec::new(), Outcome::Done);
        if !self.input.is_empty() {
            let mut input = self.input.open()?;
            while Some(given.len()) != count
                && let Some((place, record)) = input.next()
            {
                ensure!(
                    given.len() < MOST_POSITIONS,
                    "{place}: more than {MOST_POSITIONS} positions; --positions takes the first ones"
                );
                match record.map(|it| TestPosition::new(it.game.position(), &it.known)) {
                    Ok(Some(position)) => given.push(position),
                    Ok(None) => warn(format_args!("{place}: left out, since the game is over")),
                    Err(error) => {
                        warn(format_args!("{place}: {error}"));
                        outcome = Outcome::Flawed;
                    }
                }
            }
            ensure!(!given.is_empty(), "{} gives no position to measure on", input.name());
        }
        Ok((Positions { given, count, solve: self.solve }, outcome))
    }
}
