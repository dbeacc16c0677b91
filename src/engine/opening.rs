//! When an engine takes its moves from a book, and which.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Engine, EngineError};
use crate::board::Position;
use crate::book::Book;
use crate::score::Estimate;
use crate::search::{Goal, Level, Limits, Report};

/// Lower levels are meant to be beaten, in the opening too.
const FIRST_LEVEL: u32 = 8;
/// How much a book move may lose for variety, unless the user says.
const USUAL_MAX_LOSS: Estimate = Estimate(30);

/// The opening book that an [`Engine`] [plays](Engine::play) from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookChoice {
    /// The [embedded](Book::embedded) one.
    Builtin,
    /// None: every move is searched.
    Off,
    /// A file from `outflank book`.
    File(PathBuf),
}

impl BookChoice {
    /// Reads `builtin`, `off` or a path.
    pub fn named(text: &str) -> Self {
        match text.to_ascii_lowercase().as_str() {
            "builtin" | "embedded" | "" | "<empty>" => Self::Builtin,
            "off" => Self::Off,
            _ => Self::File(text.into()),
        }
    }

    /// The book, unless it is off.
    pub fn load(&self) -> Result<Option<Arc<Book>>, EngineError> {
        match self {
            Self::Builtin => Ok(Some(Book::embedded())),
            Self::Off => Ok(None),
            Self::File(path) => Book::read(path)
                .map(|book| Some(Arc::new(book)))
                .map_err(|cause| EngineError::Book { path: path.clone(), cause }),
        }
    }
}

impl fmt::Display for BookChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin => f.pad("builtin"),
            Self::Off => f.pad("off"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// Whether a game at `level` is played with the book.
pub(crate) fn level_uses_book(level: Level) -> bool {
    level.number() >= FIRST_LEVEL
}

impl Engine {
    /// A report for each move that the book can vouch for under `limits`, best first. No move that
    /// is left out is better than any of them.
    pub(crate) fn book_reports(&self, position: Position, limits: &Limits) -> Vec<Report> {
        let wants_search = limits.goal != Goal::BestMove
            || limits.depth.is_some()
            || limits.nodes.is_some()
            || !limits.level_in_force(self.options.level).is_none_or(level_uses_book);
        let Some(book) = self.book.as_deref().filter(|_| !wants_search) else { return Vec::new() };

        let (allowed, mut moves) = (limits.moves_in(position), book.sure_moves(position));
        moves.retain(|known| allowed.contains(&known.choice()));
        // Where a solve takes a moment, no estimate is good enough.
        if Level::DEFAULT.solves_exactly(position.empties())
            && !moves.iter().all(|known| known.score().is_exact())
        {
            return Vec::new();
        }
        moves.into_iter().map(|known| book.report(position, known, &self.weights)).collect()
    }

    /// The move to play, if the book has as many lines as are asked for.
    pub(super) fn play_from_book(&mut self, position: Position, limits: &Limits) -> Option<Report> {
        let reports = self.book_reports(position, limits);
        let wanted = self.lines(limits).min(limits.moves_in(position).len());
        if reports.len() < wanted.max(1) {
            return None;
        }
        let mut lines: Vec<_> = reports.iter().flat_map(|report| report.lines.clone()).collect();
        let max_loss = self.asked_max_loss(limits).unwrap_or(USUAL_MAX_LOSS);
        if max_loss > Estimate::ZERO {
            self.variety.choose(&mut lines, max_loss);
        }
        lines.truncate(wanted);
        let chosen = reports.into_iter().find(|report| report.lines[0] == lines[0])?;
        Some(Report { lines, ..chosen })
    }
}
