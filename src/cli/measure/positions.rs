//! The positions to measure on: the user's, or built-in ones.

use anyhow::ensure;

use crate::bench::{endgames, midgames};
use crate::board::{Move, Position};
use crate::cli::input::InputArgs;
use crate::cli::output::{Outcome, warn};

const INPUT_HELP: &str = "Files or folders of positions or games, - for standard input, or one \
    position [default: built in]";

/// A position that has a move to find.
pub(super) struct Problem {
    pub position: Position,
    /// The exact scores that its record gives.
    pub known: Vec<(Move, f64)>,
}

/// The built-in positions that a way of measuring takes, unless it is told otherwise.
#[derive(Clone, Copy)]
pub(super) struct BuiltIn {
    pub count: usize,
    pub solve_empties: u32,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None, mut_arg("input", |input| input.help(INPUT_HELP)))]
pub(super) struct PositionArgs {
    #[command(flatten)]
    pub input: InputArgs<false>,
    /// Use only the first N positions [default: all of INPUT; built in, 62, or 310 at equal cost]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Search to the end of the game, and measure against exact scores
    #[arg(long, conflicts_with = "depth")]
    pub solve: bool,
}

impl PositionArgs {
    /// Bad records are named on stderr and left out.
    pub(super) fn load(&self, built_in: BuiltIn) -> anyhow::Result<(Vec<Problem>, Outcome)> {
        if self.input.is_empty() {
            return Ok((self.built_in(built_in), Outcome::Done));
        }
        let mut input = self.input.open()?;
        let (name, mut positions, mut outcome) =
            (input.name().to_owned(), Vec::new(), Outcome::Done);
        while self.positions.is_none_or(|count| positions.len() < count as usize)
            && let Some((place, record)) = input.next()
        {
            match record {
                Ok(record) if record.game.position().is_over() => {
                    warn(format_args!("{place}: left out, since the game is over"));
                }
                Ok(record) => positions.push(Problem {
                    position: record.game.position(),
                    known: record
                        .known
                        .iter()
                        .map(|&(choice, score)| (choice, score.discs()))
                        .collect(),
                }),
                Err(error) => {
                    warn(format_args!("{place}: {error}"));
                    outcome = Outcome::Flawed;
                }
            }
        }
        ensure!(!positions.is_empty(), "{name} gives no position to measure on");
        Ok((positions, outcome))
    }

    fn built_in(&self, usual: BuiltIn) -> Vec<Problem> {
        let count = self.positions.map_or(usual.count, |count| count as usize);
        let positions: Vec<_> = if self.solve {
            endgames(usual.solve_empties).take(count).collect()
        } else {
            midgames().take(count).collect()
        };
        if self.positions.is_some() && positions.len() < count {
            warn(format_args!("--positions: only {} are built in", positions.len()));
        }
        positions.into_iter().map(|position| Problem { position, known: Vec::new() }).collect()
    }
}
