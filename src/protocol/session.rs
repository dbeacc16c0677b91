//! The game and the engine that every dialect drives.

use std::fmt::{Display, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::task::{Request, Task};
use crate::board::Game;
use crate::cli::flags::LimitFlags;
use crate::clock::Clock;
use crate::engine::{Engine, Options};
use crate::search::{Goal, Limits};

pub(super) struct Session {
    pub game: Game,
    /// The search whose answer is still owed.
    pub task: Option<Task>,
    pub has_quit: bool,
    /// Locked by the search for as long as it runs, and by commands that wait their turn.
    engine: Arc<Mutex<Engine>>,
    /// The user's options. The engine's differ from them for a request that brings its own.
    options: Options,
    limit_flags: LimitFlags,
    /// Replies that have yet to be written.
    output: String,
}

impl Session {
    pub(super) fn new(options: Options, limit_flags: LimitFlags) -> Result<Self> {
        Ok(Self {
            game: Game::default(),
            task: None,
            has_quit: false,
            engine: Arc::new(Mutex::new(Engine::new(options.clone())?)),
            options,
            limit_flags,
            output: String::new(),
        })
    }

    pub(super) fn say(&mut self, line: impl Display) {
        writeln!(self.output, "{line}").expect("a string takes any text");
    }

    pub(super) fn take_output(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        self.engine.lock().configure(options.clone())?;
        self.options = options;
        Ok(())
    }

    pub(super) fn forget_searches(&mut self) {
        self.engine.lock().new_game();
    }

    pub(super) fn new_game(&mut self) {
        self.game = Game::default();
        self.forget_searches();
    }

    /// `limits` within those of the command line. A solve or an infinite search is not cut short.
    pub(super) fn capped(&self, limits: Limits) -> Limits {
        fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        if limits.goal != Goal::BestMove {
            return limits;
        }
        let caps = self.limit_flags.over(Limits::default());
        Limits {
            depth: tighter(limits.depth, caps.depth),
            nodes: tighter(limits.nodes, caps.nodes),
            move_time: tighter(limits.move_time, caps.move_time),
            ..limits
        }
    }

    /// The limits for a protocol whose requests name none. A level that the user chose holds
    /// beside the clock, or a GUI's clock would turn a beginner's opponent into a master.
    pub(super) fn standing_limits(&self, clock: Option<Clock>) -> Limits {
        self.capped(Limits { clock, level: self.options.level, ..Limits::default() })
    }

    pub(super) fn start(&mut self, request: Request) -> Result<()> {
        self.start_with(self.options.clone(), request)
    }

    /// Starts a search under `options`, which hold for this search only.
    pub(super) fn start_with(&mut self, options: Options, request: Request) -> Result<()> {
        let mut engine = self.engine.lock();
        if *engine.options() != options {
            engine.configure(options)?;
        }
        drop(engine);
        self.task = Some(Task::start(&self.engine, request).context("cannot start a search")?);
        Ok(())
    }
}
