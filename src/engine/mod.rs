//! The facade that every tool and protocol searches through.

mod options;

pub(crate) use options::{Algorithm, OPTION_SPECS, OptionKind, OptionSpec};
pub use options::{OptionError, Options};

use crate::board::Position;
use crate::search::{Control, Event, Limits, Report};

/// One engine, with its own table and options. A process may hold any number of them.
pub struct Engine {
    options: Options,
}

/// Why an engine cannot be set up as its options ask.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

impl Engine {
    /// # Errors
    /// If the table does not fit in memory, the weights cannot be read or the CPU lacks the kernel.
    pub fn new(options: Options) -> Result<Self, EngineError> {
        Ok(Self { options })
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the options. What was learned is kept unless the table or the weights change.
    pub fn configure(&mut self, options: Options) -> Result<(), EngineError> {
        self.options = options;
        Ok(())
    }

    /// Forgets all earlier searches, in constant time.
    pub fn new_game(&mut self) {}

    /// Finds the best moves.
    pub fn search(&mut self, position: Position, limits: Limits) -> Report {
        self.search_with(position, limits, &Control::new(), |_| ())
    }

    /// Like `search`, but stoppable through `control` and reporting to `observer`.
    pub fn search_with(
        &mut self,
        _position: Position,
        _limits: Limits,
        _control: &Control,
        _observer: impl FnMut(Event<'_>) + Send,
    ) -> Report {
        unimplemented!("the search")
    }

    /// Like `search_with`, but for a move that will be played: under `max-loss` or a beginner's
    /// level, the first line of the report is the chosen move and may not be the best.
    pub(crate) fn play(
        &mut self,
        position: Position,
        limits: Limits,
        control: &Control,
        observer: impl FnMut(Event<'_>) + Send,
    ) -> Report {
        self.search_with(position, limits, control, observer)
    }
}
