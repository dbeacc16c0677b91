//! The Go Text Protocol, as Reversi GUIs and match runners speak it.

mod analysis;
mod commands;
mod files;
mod history;
mod rules;
mod state;
mod time;

pub(super) use self::state::Gtp;
use self::state::PendingReply;
use super::context::Context;
use super::dialect::{Dialect, SearchEnd, Timing};
use super::error::{CommandError, Result};
use super::words::{Words, split_command, split_word};
use crate::board::Move;

/// The comment with which GoGui asks for a move now.
const INTERRUPT: &str = "# interrupt";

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

pub(super) fn timing(line: &str) -> Timing {
    let interrupts = line.trim() == INTERRUPT || Command::read(line).name == "quit";
    if interrupts { Timing::Interrupt } else { Timing::InTurn }
}

impl Dialect for Gtp {
    fn execute(&mut self, line: &str, context: &mut Context) -> Result<()> {
        let Command { id, name, arguments } = Command::read(line);
        if id.is_empty() && name.is_empty() {
            return Ok(());
        }
        let handler = commands::handler(&name).ok_or(CommandError::Plain("unknown command"))?;
        let text = handler(self, context, Words(arguments))?;
        if context.request.is_some() {
            self.waiting_id = id.to_owned();
        } else {
            context.say(reply('=', id, &text));
        }
        Ok(())
    }

    fn error_reply(&self, line: &str, cause: &str) -> String {
        reply('?', Command::read(line).id, cause)
    }

    fn on_search_end(&mut self, end: SearchEnd, context: &mut Context) {
        let report = &end.report;
        let (mover, choice) = (report.position.side_to_move(), report.best_move());
        let choice = choice.unwrap_or(Move::Pass);
        if self.pending == PendingReply::PlayMove {
            self.history
                .play(&mut context.game, mover, choice)
                .expect("the engine's move is legal");
            self.clocks.charge(mover, end.time_taken(context));
        }
        let text = match self.pending {
            PendingReply::PlayMove | PendingReply::NameMove => choice.to_string(),
            PendingReply::Scores => analysis::scores(report),
            PendingReply::BestLine => analysis::best_line(report),
        };
        context.say(reply('=', &self.waiting_id, &text));
    }
}

/// A reply, with the empty line that ends it.
fn reply(status: char, id: &str, text: &str) -> String {
    format!("{status}{id} {text}\n")
}
