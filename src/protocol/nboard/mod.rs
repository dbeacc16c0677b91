//! NBoard's protocol, version 2.

mod replies;
mod time;

use std::time::Duration;

use self::time::NboardClocks;
use super::context::{Context, SearchRequest};
use super::dialect::{Dialect, ENGINE_NAME, SearchEnd, Timing};
use super::error::{CommandError, Result};
use super::words::{Words, split_command, split_word};
use crate::board::Move;
use crate::formats::{Record, ggf};
use crate::search::{Level, Report};

/// The commands with which a client may begin.
pub(super) const OPENING_COMMANDS: [&str; 7] =
    ["nboard", "ping", "set", "move", "hint", "analyze", "learn"];
/// A status without text clears the GUI's status line.
const IDLE: &str = "status";

#[derive(Debug, Default)]
pub(super) struct Nboard {
    clocks: NboardClocks,
    /// Whether the client has sent `set depth`.
    has_depth: bool,
    kind: SearchKind,
}

/// What the running search is for.
#[derive(Debug, Default)]
enum SearchKind {
    #[default]
    Move,
    Hint {
        /// The `search` lines that were sent last.
        shown: String,
    },
    /// The score of the position after so many plies of the game.
    Analysis { plies: usize },
}

pub(super) fn timing(line: &str) -> Timing {
    match split_command(line).0.as_str() {
        "ping" | "quit" => Timing::Interrupt,
        _ => Timing::InTurn,
    }
}

impl Dialect for Nboard {
    fn execute(&mut self, line: &str, context: &mut Context) -> Result<()> {
        let (command, arguments) = split_command(line);
        let mut words = Words(arguments);
        match command.as_str() {
            "nboard" => context.say(format_args!("set myname {ENGINE_NAME}")),
            "ping" => context.say(format_args!("pong {}", words.integer::<i64>("the number")?)),
            "set" => self.set(arguments, context)?,
            "move" => self.play(words.word("the move")?, context)?,
            "go" => self.choose_move(context),
            "hint" => self.hint(words.word("the number of moves")?, context)?,
            "analyze" => self.analyze(context.game.plies().len(), context),
            // A session writes no book; `outflank book build --games` does.
            "learn" => context.say("learned"),
            "quit" => context.has_quit = true,
            // Version 1 sends a move without the word.
            _ if ggf::split_move(line).0.parse::<Move>().is_ok() => self.play(line, context)?,
            // The protocol wants unknown commands ignored.
            _ => {}
        }
        Ok(())
    }

    fn error_reply(&self, _line: &str, cause: &str) -> String {
        format!("status error: {cause}")
    }

    fn on_depth(&mut self, report: &Report) -> Option<String> {
        let SearchKind::Hint { shown } = &mut self.kind else { return None };
        let lines = Some(replies::hint_lines("search", report)).filter(|lines| lines != shown)?;
        shown.clone_from(&lines);
        Some(lines)
    }

    fn on_progress(&self, nodes: u64, elapsed: Duration) -> Option<String> {
        Some(replies::node_stats(nodes, elapsed))
    }

    fn on_search_end(&mut self, end: SearchEnd, context: &mut Context) {
        let report = &end.report;
        let stats = replies::node_stats(report.nodes(), report.elapsed());
        match self.kind {
            SearchKind::Move => {
                self.clocks.note_think_time(report.position, end.time_taken(context));
                context.say(format_args!("{stats}\n{IDLE}\n{}", replies::chosen_move(report)));
            }
            SearchKind::Hint { .. } => {
                context.replies.extend(self.on_depth(report));
                context.say(format_args!("{stats}\n{IDLE}"));
            }
            SearchKind::Analysis { .. } if end.stopped => context.say(IDLE),
            SearchKind::Analysis { plies } => {
                context.say(replies::analysis(plies, report));
                match plies.checked_sub(1) {
                    Some(earlier) => self.analyze(earlier, context),
                    None => context.say(IDLE),
                }
            }
        }
    }
}

impl Nboard {
    fn set(&mut self, arguments: &str, context: &mut Context) -> Result<()> {
        let (variable, value) = split_command(arguments);
        match variable.as_str() {
            "game" => {
                let record: Record = value
                    .parse()
                    .map_err(|cause| CommandError::Record(cause).prefixed("set game"))?;
                self.clocks.set_game(&record);
                context.game = record.game;
            }
            "depth" => {
                let depth: u32 = Words(value).integer("depth")?;
                if depth == 0 {
                    return Err(CommandError::Plain("depth 0: expected at least 1"));
                }
                context
                    .set_option("level", &Level::new(depth).unwrap_or(Level::MAX).to_string())?;
                self.has_depth = true;
            }
            "time" => self.clocks.set_time(Words(value))?,
            "option" => {
                let (name, value) = split_word(value);
                context.set_option(name, value)?;
            }
            "" => return Err(CommandError::Missing("the variable".into())),
            // Among these is `contempt`: a draw in the book counts as 0.
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, text: &str, context: &mut Context) -> Result<()> {
        let (choice, note) = ggf::split_move(text);
        context.game.play(choice.parse()?)?;
        if let Some(&(position, _)) = context.game.plies().last() {
            self.clocks.charge(position, note.time);
        }
        Ok(())
    }

    fn choose_move(&mut self, context: &mut Context) {
        let position = context.game.position();
        let side = position.side_to_move();
        // The GUI plays on when its clock has run out, and the person still wants that depth.
        let clock =
            self.clocks.of(side).filter(|_| !(self.has_depth && self.clocks.is_spent(side)));
        context.start(SearchRequest::to_play(position, context.standing_limits(clock)));
        self.kind = SearchKind::Move;
        context.say("status Thinking");
    }

    fn hint(&mut self, count: &str, context: &mut Context) -> Result<()> {
        // The count is read as the option is, but holds for this search alone.
        let mut options = context.options().clone();
        options.set("multipv", count)?;
        let (position, limits) = (context.game.position(), context.standing_limits(None));
        let mut others = position.legal_moves();
        let known = context.engine.book_reports(position, &limits);
        for report in known.iter().take(options.multipv) {
            others.retain(|&choice| Some(choice) != report.best_move());
            context.say(replies::hint_lines("book", report));
        }
        // No other move is better than those, so a search finds the next best.
        let missing = options.multipv.saturating_sub(known.len());
        if !known.is_empty() && (missing == 0 || others.is_empty()) {
            context.say(IDLE);
            return Ok(());
        }
        context
            .start(SearchRequest::to_analyze(position, limits.only_moves(&others).lines(missing)));
        self.kind = SearchKind::Hint { shown: String::new() };
        context.say("status Analyzing");
        Ok(())
    }

    /// A game is analysed from its end, so that each search helps the one for the move before.
    fn analyze(&mut self, plies: usize, context: &mut Context) {
        let game = &context.game;
        let position = game.plies().get(plies).map_or(game.position(), |&(position, _)| position);
        context.start(SearchRequest::to_analyze(position, context.standing_limits(None)));
        self.kind = SearchKind::Analysis { plies };
        context.say(format_args!("status Analyzing ply {plies}"));
    }
}
