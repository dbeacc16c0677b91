//! Cassio's engine protocol. It has no game: each search names its position, window and precision.

use super::context::{Context, SearchRequest};
use super::dialect::{Dialect, ENGINE_NAME, ENGINE_VERSION, SearchEnd, Timing};
use super::error::{CommandError, Result};
use super::words::{Words, split_command};
use crate::board::{Color, Move, Position};
use crate::score::{Confidence, Estimate};
use crate::search::{Bound, Limits, Line, Report, Window};

/// The word before each command, in lower case.
pub(super) const PREFIX: &str = "engine-protocol";
const READY: &str = "ready.";
/// A lower precision than this is raised to it.
const LOWEST_PRECISION: f64 = 50.0;

#[derive(Debug, Default)]
pub(super) struct Cassio {
    /// A `stop` and the search that it ends share one `ready.`.
    stop_is_answered: bool,
}

pub(super) fn timing(line: &str) -> Timing {
    match without_prefix(line).0.as_str() {
        "" => Timing::AtOnce(|_, _| "ok.".into()),
        "get-search-infos" => {
            Timing::AtOnce(|nodes, time| format!("node {nodes}, time {:.3}", time.as_secs_f64()))
        }
        "stop" | "quit" => Timing::Interrupt,
        _ => Timing::InTurn,
    }
}

impl Dialect for Cassio {
    fn execute(&mut self, line: &str, context: &mut Context) -> Result<()> {
        let (command, arguments) = without_prefix(line);
        match command.as_str() {
            "stop" if self.stop_is_answered => self.stop_is_answered = false,
            "" | "get-search-infos" | "init" | "new-position" | "stop" => context.say(READY),
            "get-version" => {
                context.say(format_args!("version: {ENGINE_NAME} {ENGINE_VERSION}\n{READY}"));
            }
            "midgame-search" => search(Words(arguments), true, context)?,
            "endgame-search" => search(Words(arguments), false, context)?,
            // Another engine's results stay out of the table, so that ours can be trusted.
            "feed-hash" => {}
            "empty-hash" => context.engine.new_game(),
            "quit" => {
                context.say("bye bye.");
                context.has_quit = true;
            }
            _ => return Err(CommandError::unknown("command", &command)),
        }
        Ok(())
    }

    fn error_reply(&self, _line: &str, cause: &str) -> String {
        format!("ERROR: {cause}\n{READY}")
    }

    fn on_search_end(&mut self, end: SearchEnd, context: &mut Context) {
        self.stop_is_answered = end.stopped;
        context.say(format_args!("{}\n{READY}", result(&end.report)));
    }
}

fn without_prefix(line: &str) -> (String, &str) {
    match split_command(line) {
        (first, rest) if first == PREFIX => split_command(rest),
        command => command,
    }
}

/// `POSITION ALPHA BETA [DEPTH] PRECISION`. Edax ignores any further word, and its wrappers send some.
fn search(mut words: Words<'_>, has_depth: bool, context: &mut Context) -> Result<()> {
    let position = read_position(&mut words)?;
    let window = Some(read_window(&mut words)?);
    let limits =
        if has_depth { Limits::default().depth(words.integer("depth")?) } else { Limits::solve() };
    let confidence = read_precision(&mut words)?;
    let limits = limits.confidence(confidence).endgame_confidence(confidence).lines(1);
    context.start(SearchRequest::to_analyze(position, context.capped(Limits { window, ..limits })));
    Ok(())
}

/// The mover's letter is attached to the cells, or else is the next word.
fn read_position(words: &mut Words<'_>) -> Result<Position> {
    let cells = words.word("the position")?;
    let mover_stands_alone = words.0.starts_with(|c: char| c.is_ascii_alphabetic());
    let mover = if mover_stands_alone { words.word("the side to move")? } else { "" };
    Ok(format!("{cells} {mover}").parse()?)
}

fn read_window(words: &mut Words<'_>) -> Result<Window> {
    let (alpha, beta) = (words.number("alpha")?, words.number("beta")?);
    // An empty window is widened, to tell whether the score is below alpha, at it or above it.
    let (alpha, beta) = if alpha < beta { (alpha, beta) } else { (alpha - 1.0, alpha + 1.0) };
    // A bound at the end of the scale excludes nothing, so a wipe-out is no mere bound.
    let (highest, hair) = (Estimate::MAX, Estimate(1));
    let alpha = Estimate::from_discs(alpha).min(highest - hair);
    let beta = Estimate::from_discs(beta).max(alpha + hair).max(hair - highest);
    Ok(Window {
        alpha: if alpha <= -highest { Window::FULL.alpha } else { alpha },
        beta: if beta >= highest { Window::FULL.beta } else { beta },
    })
}

fn read_precision(words: &mut Words<'_>) -> Result<Confidence> {
    let (word, percent) = (words.peek().unwrap_or_default(), words.number("precision")?);
    let confidence = Confidence::new(percent.max(LOWEST_PRECISION)).ok().filter(|_| percent >= 0.0);
    confidence.ok_or_else(|| CommandError::invalid("precision", word, "a percentage"))
}

fn result(report: &Report) -> String {
    let (position, line) = (report.position, report.lines().first());
    let moves = line.map_or_else(|| "--".into(), |line| spell(line, position.side_to_move()));
    format!(
        "{}, move {}, depth {}, @{}%, {}, {moves}, node {}, time {:.3}",
        position.to_string().replace(' ', ""),
        &moves[..2],
        report.depth(),
        report.confidence(),
        range(report),
        report.nodes(),
        report.elapsed().as_secs_f64(),
    )
}

/// Where the mover's score lies.
fn range(report: &Report) -> String {
    let score = report.score().value;
    let (lowest, highest) = match report.lines().first().and_then(|line| line.bound) {
        None => (score, score),
        Some(Bound::AtLeast) => (score, Estimate::MAX),
        Some(Bound::AtMost) => (-Estimate::MAX, score),
    };
    let mover = if report.position.side_to_move() == Color::Black { 'B' } else { 'W' };
    format!("{mover}{:+.2} <= v <= {mover}{:+.2}", lowest.as_discs(), highest.as_discs())
}

/// Two letters for each move, and Black's in upper case.
fn spell(line: &Line, first_mover: Color) -> String {
    let movers = [first_mover, !first_mover].into_iter().cycle();
    let spelled = |(choice, mover): (&Move, Color)| {
        let name = &choice.to_string()[..2];
        if mover == Color::Black { name.to_uppercase() } else { name.to_owned() }
    };
    line.moves().iter().zip(movers).map(spelled).collect()
}
