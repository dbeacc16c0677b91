//! The native dialect: UCI as chess engines speak it, and UGI with it.

mod go;
mod replies;
mod strength;
#[cfg(feature = "tunable")]
mod tuning;

use std::cmp::Ordering;
use std::time::Duration;

use self::replies::{LEVEL, NO_LEVEL};
use self::strength::Strength;
use super::context::Context;
use super::dialect::{Dialect, ENGINE_NAME, ENGINE_VERSION, SearchEnd, Timing};
use super::error::{CommandError, Result};
use super::words::{read_game, split_at_keyword, split_command};
use crate::board::{Color, Position};
use crate::engine::Options;
use crate::formats::diagram;
use crate::search::Report;

pub(super) const COMMANDS: [&str; 15] = [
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
    "register",
    "quit",
];
const READY: &str = "readyok";

#[derive(Debug, Default)]
pub(super) struct Uci {
    /// A UGI client takes no word after the best move.
    speaks_ugi: bool,
    ponder: bool,
    strength: Strength,
    detail: replies::Detail,
    /// The last report that `info` lines have shown of the running search.
    shown: Option<Report>,
}

pub(super) fn timing(line: &str) -> Timing {
    match split_command(line).0.as_str() {
        "isready" => Timing::AtOnce(|_, _| READY.into()),
        "ponderhit" => Timing::PonderHit,
        "stop" | "quit" => Timing::Interrupt,
        _ => Timing::InTurn,
    }
}

impl Dialect for Uci {
    fn execute(&mut self, line: &str, context: &mut Context) -> Result<()> {
        let (command, arguments) = split_command(line);
        match command.as_str() {
            "uci" | "ugi" => self.introduce(&command, context),
            "isready" => context.say(READY),
            "setoption" => self.set_option(arguments, context)?,
            "ucinewgame" | "uginewgame" => context.new_game(),
            "position" => context.game = read_game(arguments)?,
            "go" => {
                go::start(arguments, context)?;
                self.detail.multipv = context.options().multipv;
            }
            "query" => {
                let answer = answer_query(arguments, context.game.position())?;
                context.say(format_args!("response {answer}"));
            }
            "d" => {
                let position = context.game.position();
                context.say(format_args!("{}\nposition {position}", diagram::plain(position)));
            }
            "quit" => context.has_quit = true,
            // The first two have no search left to act on by the time that their turn comes.
            "stop" | "ponderhit" | "debug" | "register" | "" => {}
            comment if comment.starts_with('#') => {}
            _ => return Err(CommandError::unknown("command", &command)),
        }
        Ok(())
    }

    fn error_reply(&self, _line: &str, cause: &str) -> String {
        format!("info string error: {cause}")
    }

    fn on_depth(&mut self, report: &Report) -> Option<String> {
        self.shown = Some(report.clone());
        Some(replies::info(report, self.detail))
    }

    fn on_progress(&self, nodes: u64, elapsed: Duration) -> Option<String> {
        Some(format!("info {}", replies::node_stats(nodes, elapsed)))
    }

    fn on_search_end(&mut self, SearchEnd { report, .. }: SearchEnd, context: &mut Context) {
        let is_shown = self
            .shown
            .take()
            .is_some_and(|shown| Report { elapsed: report.elapsed, ..shown } == report);
        if !is_shown {
            context.say(replies::info(&report, self.detail));
        }
        context.say(replies::best_move(&report, self.ponder && !self.speaks_ugi));
    }
}

impl Uci {
    fn introduce(&mut self, greeting: &str, context: &mut Context) {
        self.speaks_ugi = greeting == "ugi";
        context.say(format_args!("id name {ENGINE_NAME} {ENGINE_VERSION}"));
        context.say(format_args!("id author the {ENGINE_NAME} project"));
        for spec in Options::SPECS {
            if let Some(line) = replies::option(spec, context.options()) {
                context.say(line);
            }
        }
        context.say(self.strength.options(context.options()));
        for (name, _) in self.switches() {
            context.say(format_args!("option name {name} type check default false"));
        }
        #[cfg(feature = "tunable")]
        tuning::options().for_each(|line| context.say(line));
        context.say(format_args!("{greeting}ok"));
    }

    fn set_option(&mut self, arguments: &str, context: &mut Context) -> Result<()> {
        let (keyword, rest) = split_command(arguments);
        if keyword != "name" {
            return Err(CommandError::Plain("expected setoption name NAME value VALUE"));
        }
        let (name, value) = split_at_keyword(rest, "value");
        if let Some(elo) = self.strength.set(name, value, context.options())? {
            return context.set_option("elo", &elo);
        }
        #[cfg(feature = "tunable")]
        if let Some(outcome) = tuning::set(name, value) {
            return outcome;
        }
        let mut switches = self.switches().into_iter();
        let Some((name, switch)) = switches.find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let is_auto = name.eq_ignore_ascii_case(LEVEL) && value.parse() == Ok(NO_LEVEL);
            return context.set_option(name, if is_auto { "auto" } else { value });
        };
        let invalid = |_| CommandError::invalid(&name.to_lowercase(), value, "true or false");
        *switch = value.to_ascii_lowercase().parse().map_err(invalid)?;
        Ok(())
    }

    /// The options that belong to this dialect and not to the engine.
    fn switches(&mut self) -> [(&'static str, &mut bool); 3] {
        [
            ("Ponder", &mut self.ponder),
            ("UCI_ShowWDL", &mut self.detail.chances),
            ("ShowRange", &mut self.detail.range),
        ]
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
        _ => return Err(CommandError::invalid("query", question, "p1turn, gameover or result")),
    })
}
