//! The native dialect: UCI as chess engines speak it, and UGI with it.

mod go;
mod replies;

use std::cmp::Ordering;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::dialect::{Dialect, Timing};
use super::session::Session;
use super::task::Conclusion;
use super::words::{read_game, split_at_keyword, split_command};
use super::{ENGINE_NAME, ENGINE_VERSION};
use crate::board::{Color, Position};
use crate::cli::play::diagram;
use crate::engine::OPTION_SPECS;
use crate::search::Report;

pub(super) const COMMANDS: [&str; 14] = [
    "uci",
    "ugi",
    "isready",
    "setoption",
    "ucinewgame",
    "uginewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "query",
    "d",
    "debug",
    "quit",
];

#[derive(Debug, Default)]
pub(super) struct Uci {
    /// A UGI client takes no word after the best move.
    speaks_ugi: bool,
    ponder: bool,
    /// The last report that `info` lines have shown of the running search.
    shown: Option<Report>,
}

impl Dialect for Uci {
    fn timing(&self, line: &str) -> Timing {
        match split_command(line).0.as_str() {
            "isready" => Timing::AtOnce,
            "ponderhit" => Timing::WhilePondering,
            "stop" | "quit" => Timing::Interrupt,
            _ => Timing::InTurn,
        }
    }

    fn execute(&mut self, line: &str, session: &mut Session) -> Result<()> {
        let (command, arguments) = split_command(line);
        match command.as_str() {
            "uci" | "ugi" => self.introduce(&command, session),
            "isready" => session.say("readyok"),
            "setoption" => self.set_option(arguments, session)?,
            "ucinewgame" | "uginewgame" => session.new_game(),
            "position" => session.game = read_game(arguments)?,
            "go" => go::start(arguments, session)?,
            "ponderhit" => session.task.iter_mut().for_each(|task| task.ponder_hit()),
            "query" => {
                let answer = answer_query(arguments, session.game.position())?;
                session.say(format_args!("response {answer}"));
            }
            "d" => {
                let position = session.game.position();
                session.say(format_args!("{}\nposition {position}", diagram::plain(position)));
            }
            "quit" => session.has_quit = true,
            // A `stop` has done its work by the time that its turn comes.
            "stop" | "debug" | "" => {}
            comment if comment.starts_with('#') => {}
            _ => bail!("unknown command {command:?}"),
        }
        Ok(())
    }

    fn refusal(&self, _line: &str, cause: &str) -> String {
        format!("info string error: {cause}")
    }

    fn on_depth(&mut self, report: &Report, session: &mut Session) {
        session.say(replies::info(report, session.options()));
        self.shown = Some(report.clone());
    }

    fn on_progress(&mut self, nodes: u64, elapsed: Duration, session: &mut Session) {
        session.say(format_args!("info {}", replies::effort(nodes, elapsed)));
    }

    fn on_conclusion(&mut self, Conclusion { report, .. }: Conclusion, session: &mut Session) {
        let is_shown = self
            .shown
            .take()
            .is_some_and(|shown| Report { elapsed: report.elapsed, ..shown } == report);
        if !is_shown {
            session.say(replies::info(&report, session.options()));
        }
        session.say(replies::best_move(&report, self.ponder && !self.speaks_ugi));
    }
}

impl Uci {
    fn introduce(&mut self, greeting: &str, session: &mut Session) {
        self.speaks_ugi = greeting == "ugi";
        session.say(format_args!("id name {ENGINE_NAME} {ENGINE_VERSION}"));
        session.say(format_args!("id author the {ENGINE_NAME} project"));
        for spec in &OPTION_SPECS {
            if let Some(line) = replies::option(spec, session.options()) {
                session.say(line);
            }
        }
        session.say("option name Ponder type check default false");
        session.say(format_args!("{greeting}ok"));
    }

    fn set_option(&mut self, arguments: &str, session: &mut Session) -> Result<()> {
        let (keyword, rest) = split_command(arguments);
        ensure!(keyword == "name", "expected setoption name NAME value VALUE");
        let (name, value) = split_at_keyword(rest, "value");
        if !name.eq_ignore_ascii_case("ponder") {
            return session.set_option(name, value);
        }
        let Ok(ponder) = value.to_ascii_lowercase().parse() else {
            bail!("ponder {value:?}: expected true or false");
        };
        self.ponder = ponder;
        Ok(())
    }
}

/// Answers a UGI runner, which knows no rules. Its first player is Black.
fn answer_query(question: &str, position: Position) -> Result<String> {
    Ok(match question.to_ascii_lowercase().as_str() {
        "p1turn" => (position.side_to_move() == Color::Black).to_string(),
        "gameover" => position.is_over().to_string(),
        "result" if !position.is_over() => "none".into(),
        "result" => match position.final_score(Color::Black).0.cmp(&0) {
            Ordering::Greater => "p1win".into(),
            Ordering::Less => "p2win".into(),
            Ordering::Equal => "draw".into(),
        },
        _ => bail!("unknown query {question:?}; expected p1turn, gameover or result"),
    })
}
