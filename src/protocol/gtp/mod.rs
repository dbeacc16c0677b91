//! The Go Text Protocol, as Reversi GUIs and match runners speak it.

mod commands;
mod record;
mod rules;
mod time;

use anyhow::{Context, Result};

use self::record::Record;
use self::time::Clocks;
use super::clock::time_taken;
use super::dialect::{Dialect, Timing};
use super::session::Session;
use super::task::Conclusion;
use super::words::{Words, split_command, split_word};
use crate::board::Move;

/// The comment with which GoGui asks for a move now.
const INTERRUPT: &str = "# interrupt";

#[derive(Debug, Default)]
pub(super) struct Gtp {
    record: Record,
    clocks: Clocks,
    /// The id of the command that waits for the running search.
    waiting_id: String,
    /// Whether the move of the running search is to be played, or only named.
    plays_result: bool,
}

/// Whether `line` can only be meant as GTP.
pub(super) fn recognizes(line: &str) -> bool {
    let command = Command::read(line);
    !command.id.is_empty() || commands::handler(&command.name).is_some()
}

/// A line taken apart: `[id] name [arguments] [# comment]`.
struct Command<'a> {
    id: &'a str,
    name: String,
    arguments: &'a str,
}

impl<'a> Command<'a> {
    fn read(line: &'a str) -> Self {
        let text = line.split_once('#').map_or(line, |(text, _comment)| text);
        let (id, rest) = match split_word(text) {
            (id, rest) if id.parse::<u64>().is_ok() => (id, rest),
            _ => ("", text),
        };
        let (name, arguments) = split_command(rest);
        Self { id, name, arguments }
    }
}

impl Dialect for Gtp {
    fn timing(&self, line: &str) -> Timing {
        let interrupts = line.trim() == INTERRUPT || Command::read(line).name == "quit";
        if interrupts { Timing::Interrupt } else { Timing::InTurn }
    }

    fn execute(&mut self, line: &str, session: &mut Session) -> Result<()> {
        let Command { id, name, arguments } = Command::read(line);
        if id.is_empty() && name.is_empty() {
            return Ok(());
        }
        let handler = commands::handler(&name).context("unknown command")?;
        let text = handler(self, session, Words(arguments))?;
        if session.task.is_some() {
            self.waiting_id = id.to_owned();
        } else {
            session.say(reply('=', id, &text));
        }
        Ok(())
    }

    fn refusal(&self, line: &str, cause: &str) -> String {
        reply('?', Command::read(line).id, cause)
    }

    fn on_conclusion(&mut self, conclusion: Conclusion, session: &mut Session) {
        let Conclusion { report, elapsed, .. } = conclusion;
        let (mover, choice) = (report.position.side_to_move(), report.best_move());
        let choice = choice.unwrap_or(Move::Pass);
        if self.plays_result {
            self.record.play(&mut session.game, mover, choice).expect("the engine's move is legal");
            self.clocks.charge(mover, time_taken(elapsed, session.options().move_overhead));
        }
        session.say(reply('=', &self.waiting_id, &choice.to_string()));
    }
}

/// A reply, with the empty line that ends it.
fn reply(status: char, id: &str, text: &str) -> String {
    format!("{status}{id} {text}\n")
}
