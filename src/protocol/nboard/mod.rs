//! NBoard's protocol, version 2.

mod replies;
mod time;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::time::Clocks;
use super::ENGINE_NAME;
use super::clock::time_taken;
use super::dialect::{Dialect, Timing};
use super::session::Session;
use super::task::{Conclusion, Purpose, Request};
use super::words::{Words, split_command, split_word};
use crate::board::Move;
use crate::engine::Options;
use crate::formats::ggf;
use crate::search::{Level, Report};

/// The commands with which a client may begin.
pub(super) const OPENING_COMMANDS: [&str; 7] =
    ["nboard", "ping", "set", "move", "hint", "analyze", "learn"];
/// A status without text clears the GUI's status line.
const IDLE: &str = "status";

#[derive(Debug, Default)]
pub(super) struct Nboard {
    clocks: Clocks,
    job: Job,
}

/// What the running search is for.
#[derive(Debug, Default)]
enum Job {
    #[default]
    Move,
    Hint {
        /// The `search` lines that were sent last.
        shown: String,
    },
    /// The score of the position after so many plies of the game.
    Analysis { plies: usize },
}

impl Dialect for Nboard {
    fn timing(&self, line: &str) -> Timing {
        match split_command(line).0.as_str() {
            "ping" | "quit" => Timing::Interrupt,
            _ => Timing::InTurn,
        }
    }

    fn execute(&mut self, line: &str, session: &mut Session) -> Result<()> {
        let (command, arguments) = split_command(line);
        let mut words = Words(arguments);
        match command.as_str() {
            "nboard" => session.say(format_args!("set myname {ENGINE_NAME}")),
            "ping" => session.say(format_args!("pong {}", words.whole::<i64>("the number")?)),
            "set" => self.set(arguments, session)?,
            "move" => self.play(words.word("the move")?, session)?,
            "go" => self.choose_move(session)?,
            "hint" => self.hint(words.word("the number of moves")?, session)?,
            "analyze" => self.analyze(session.game.plies().len(), session)?,
            // There is no book to add the game to.
            "learn" => session.say("learned"),
            "quit" => session.has_quit = true,
            // Version 1 sends a move without the word.
            _ if ggf::split_move(line).0.parse::<Move>().is_ok() => self.play(line, session)?,
            // The protocol wants unknown commands ignored.
            _ => {}
        }
        Ok(())
    }

    fn refusal(&self, _line: &str, cause: &str) -> String {
        format!("status error: {cause}")
    }

    fn on_depth(&mut self, report: &Report, session: &mut Session) {
        if let Job::Hint { shown } = &mut self.job {
            let lines = replies::search_lines(report);
            if lines != *shown {
                session.say(&lines);
                *shown = lines;
            }
        }
    }

    fn on_progress(&mut self, nodes: u64, elapsed: Duration, session: &mut Session) {
        session.say(replies::node_stats(nodes, elapsed));
    }

    fn on_conclusion(&mut self, conclusion: Conclusion, session: &mut Session) {
        let Conclusion { report, stopped, elapsed } = conclusion;
        match self.job {
            Job::Move => {
                let time = time_taken(elapsed, session.options().move_overhead);
                self.clocks.note_thought(report.position, time);
                self.on_progress(report.nodes(), report.elapsed(), session);
                session.say(format_args!("{IDLE}\n{}", replies::chosen_move(&report)));
            }
            Job::Hint { .. } => {
                self.on_depth(&report, session);
                self.on_progress(report.nodes(), report.elapsed(), session);
                session.say(IDLE);
            }
            Job::Analysis { .. } if stopped => session.say(IDLE),
            Job::Analysis { plies } => self.continue_analysis(plies, &report, session),
        }
    }

    fn stops_at_end_of_input(&self) -> bool {
        true
    }
}

impl Nboard {
    fn set(&mut self, arguments: &str, session: &mut Session) -> Result<()> {
        let (variable, value) = split_command(arguments);
        match variable.as_str() {
            "game" => {
                let record = ggf::parse(value).context("set game")?;
                self.clocks.set_game(&record);
                session.game = record.game;
            }
            "depth" => {
                let depth: u32 = Words(value).whole("depth")?;
                ensure!(depth > 0, "depth 0: expected at least 1");
                session
                    .set_option("level", &Level::new(depth).unwrap_or(Level::MAX).to_string())?;
            }
            "time" => self.clocks.set_time(Words(value))?,
            "option" => {
                let (name, value) = split_word(value);
                session.set_option(name, value)?;
            }
            "" => bail!("the variable is missing"),
            // Among these is `contempt`, which only concerns a book.
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, text: &str, session: &mut Session) -> Result<()> {
        let (choice, note) = ggf::split_move(text);
        session.game.play(choice.parse()?)?;
        if let Some(&(position, _)) = session.game.plies().last() {
            self.clocks.charge(position, note.time);
        }
        Ok(())
    }

    fn choose_move(&mut self, session: &mut Session) -> Result<()> {
        let position = session.game.position();
        let limits = session.standing_limits(self.clocks.for_search(position.side_to_move()));
        session.start(Request { position, limits, purpose: Purpose::Play })?;
        self.job = Job::Move;
        session.say("status Thinking");
        Ok(())
    }

    fn hint(&mut self, count: &str, session: &mut Session) -> Result<()> {
        let mut options = session.options().clone();
        options.set("multipv", count)?;
        let (position, limits) = (session.game.position(), session.standing_limits(None));
        session.start_with(options, Request { position, limits, purpose: Purpose::Analyze })?;
        self.job = Job::Hint { shown: String::new() };
        session.say("status Analyzing");
        Ok(())
    }

    /// A game is analysed from its end, so that each search helps the one for the move before.
    fn analyze(&mut self, plies: usize, session: &mut Session) -> Result<()> {
        let game = &session.game;
        let position = game.plies().get(plies).map_or(game.position(), |&(position, _)| position);
        let options = Options { multipv: 1, ..session.options().clone() };
        let limits = session.standing_limits(None);
        session.start_with(options, Request { position, limits, purpose: Purpose::Analyze })?;
        self.job = Job::Analysis { plies };
        session.say(format_args!("status Analyzing ply {plies}"));
        Ok(())
    }

    fn continue_analysis(&mut self, plies: usize, report: &Report, session: &mut Session) {
        session.say(replies::analysis(plies, report));
        if plies == 0 {
            session.say(IDLE);
        } else if let Err(error) = self.analyze(plies - 1, session) {
            session.say(self.refusal("analyze", &error.to_string()));
        }
    }
}
