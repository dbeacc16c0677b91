//! Alpha-beta search.
//!
//! [`driver`] deepens step by step and reports; [`root`] scores the moves at each step;
//! [`alphabeta`] is one inner node, whose children [`split`] may share among threads; [`frontier`]
//! and [`endgame`] take over near the leaves.

// Each group imports only from those above it. First, what is asked and what is answered.
mod control;
mod level;
pub(crate) mod outlook;
mod speed;
mod window;

mod allowance;
mod limits;
mod report;

mod plan;
mod urgency;

mod monitor;

// What a thread works with.
mod endgame;
mod history;
mod node;
pub(crate) mod textbook;
mod trial;

mod team;

mod worker;

// The steps of the search, each as methods of the worker.
mod alphabeta;
mod frontier;
mod memory;
mod ordering;
mod probcut;
mod root;
mod split;

mod driver;

pub use control::Control;
pub(crate) use driver::Search;
pub(crate) use endgame::{Solver, SolverCache};
pub use level::{Level, LevelError};
pub(crate) use limits::Goal;
pub use limits::Limits;
pub(crate) use memory::Memory;
pub(crate) use monitor::Monitor;
pub use outlook::Chances;
pub(crate) use plan::{Plan, Preferences};
pub use report::{Bound, Event, Line, Report, Samples};
pub(crate) use trial::{Trial, TrialLog};
pub(crate) use window::Window;
