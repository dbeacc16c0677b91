//! Cassio's engine protocol. It has no game: each search names its position, window and precision.

use anyhow::{Result, bail, ensure};

use super::dialect::{Dialect, Timing};
use super::session::Session;
use super::task::{Conclusion, Purpose, Request};
use super::words::{Words, split_command};
use super::{ENGINE_NAME, ENGINE_VERSION};
use crate::board::{Color, Move, Position};
use crate::engine::Options;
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

impl Dialect for Cassio {
    fn timing(&self, line: &str) -> Timing {
        match without_prefix(line).0.as_str() {
            "" | "get-search-infos" => Timing::AtOnce,
            "stop" | "quit" => Timing::Interrupt,
            _ => Timing::InTurn,
        }
    }

    fn execute(&mut self, line: &str, session: &mut Session) -> Result<()> {
        let (command, arguments) = without_prefix(line);
        match (command.as_str(), &session.task) {
            ("", Some(_)) => session.say("ok."),
            ("get-search-infos", Some(task)) => {
                let (nodes, seconds) = (task.nodes(), task.elapsed().as_secs_f64());
                session.say(format_args!("node {nodes}, time {seconds:.3}"));
            }
            ("stop", _) if self.stop_is_answered => self.stop_is_answered = false,
            ("" | "get-search-infos" | "init" | "new-position" | "stop", _) => session.say(READY),
            ("get-version", _) => {
                session.say(format_args!("version: {ENGINE_NAME} {ENGINE_VERSION}\n{READY}"));
            }
            ("midgame-search", _) => search(Words(arguments), true, session)?,
            ("endgame-search", _) => search(Words(arguments), false, session)?,
            // Another engine's results stay out of the table, so that ours can be trusted.
            ("feed-hash", _) => {}
            ("empty-hash", _) => session.forget_searches(),
            ("quit", _) => {
                session.say("bye bye.");
                session.has_quit = true;
            }
            _ => bail!("unknown command {command:?}"),
        }
        Ok(())
    }

    fn refusal(&self, _line: &str, cause: &str) -> String {
        format!("ERROR: {cause}\n{READY}")
    }

    fn on_conclusion(&mut self, conclusion: Conclusion, session: &mut Session) {
        self.stop_is_answered = conclusion.stopped;
        session.say(format_args!("{}\n{READY}", result(&conclusion.report)));
    }

    fn stops_at_end_of_input(&self) -> bool {
        true
    }
}

fn without_prefix(line: &str) -> (String, &str) {
    match split_command(line) {
        (first, rest) if first == PREFIX => split_command(rest),
        command => command,
    }
}

/// `POSITION ALPHA BETA [DEPTH] PRECISION`
fn search(mut words: Words<'_>, has_depth: bool, session: &mut Session) -> Result<()> {
    let position = read_position(&mut words)?;
    let window = Some(read_window(&mut words)?);
    let limits =
        if has_depth { Limits::default().depth(words.whole("depth")?) } else { Limits::solve() };
    let confidence = read_precision(&mut words)?;
    words.finish()?;

    let endgame_confidence = Some(confidence);
    let options =
        Options { confidence, endgame_confidence, multipv: 1, ..session.options().clone() };
    let limits = Limits { window, ..limits };
    session.start_with(options, Request { position, limits, purpose: Purpose::Analyze })
}

/// The mover's letter is attached to the cells, or else is the next word.
fn read_position(words: &mut Words<'_>) -> Result<Position> {
    let cells = words.word("the position")?;
    let mover_stands_alone = words.0.starts_with(|c: char| c.is_ascii_alphabetic());
    let mover = if mover_stands_alone { words.word("the side to move")? } else { "" };
    Ok(format!("{cells} {mover}").parse()?)
}

fn read_window(words: &mut Words<'_>) -> Result<Window> {
    let (alpha, beta) = (words.real("alpha")?, words.real("beta")?);
    ensure!(alpha < beta, "alpha {alpha} is not below beta {beta}");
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
    let percent = words.real("precision")?;
    ensure!((0.0..=100.0).contains(&percent), "precision {percent}: expected a percentage");
    Ok(Confidence::new(percent.max(LOWEST_PRECISION))?)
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
