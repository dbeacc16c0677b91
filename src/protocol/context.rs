//! The game and the engine that every dialect drives.

use std::fmt::Display;
use std::io;
use std::path::Path;

use super::error::Result;
use crate::board::{Game, Position};
use crate::clock::Clock;
use crate::engine::{Engine, Options};
use crate::search::{Goal, Limits};

/// Puts a text in a file.
pub(super) type Saver = fn(&Path, &str) -> io::Result<()>;

pub(super) struct Context {
    pub game: Game,
    pub engine: Engine,
    /// Its depth, nodes and move time bound every search for a best move.
    pub caps: Limits,
    pub save: Saver,
    /// The search that is to run next.
    pub request: Option<SearchRequest>,
    /// What is to be said next. Each may have several lines.
    pub replies: Vec<String>,
    pub has_quit: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SearchRequest {
    pub position: Position,
    pub limits: Limits,
    /// Whether the move will be played, and so may be weakened or varied.
    pub is_played: bool,
    /// Whether this is the opponent's time: the clock and the answer wait for a ponder hit.
    pub ponders: bool,
}

impl SearchRequest {
    pub(super) fn to_play(position: Position, limits: Limits) -> Self {
        Self { position, limits, is_played: true, ponders: false }
    }

    pub(super) fn to_analyze(position: Position, limits: Limits) -> Self {
        Self { position, limits, is_played: false, ponders: false }
    }
}

impl Context {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            game: Game::default(),
            engine,
            caps: Limits::default(),
            save: |_, _| Err(io::Error::new(io::ErrorKind::Unsupported, "files cannot be written")),
            request: None,
            replies: Vec::new(),
            has_quit: false,
        }
    }

    pub(super) fn say(&mut self, text: impl Display) {
        self.replies.push(text.to_string());
    }

    pub(super) fn start(&mut self, request: SearchRequest) {
        self.request = Some(request);
    }

    pub(super) fn options(&self) -> &Options {
        self.engine.options()
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let mut options = self.options().clone();
        options.set(name, value)?;
        Ok(self.engine.configure(options)?)
    }

    pub(super) fn new_game(&mut self) {
        self.game = Game::default();
        self.engine.new_game();
    }

    /// `limits` within the caps. A solve or an infinite search is not cut short.
    pub(super) fn capped(&self, limits: Limits) -> Limits {
        fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        if limits.goal != Goal::BestMove {
            return limits;
        }
        Limits {
            depth: tighter(limits.depth, self.caps.depth),
            nodes: tighter(limits.nodes, self.caps.nodes),
            move_time: tighter(limits.move_time, self.caps.move_time),
            ..limits
        }
    }

    /// The limits of one line of play, for a protocol whose requests name none.
    pub(super) fn standing_limits(&self, clock: Option<Clock>) -> Limits {
        self.capped(Limits { clock, ..Limits::default() }).lines(1)
    }
}
