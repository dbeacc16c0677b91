//! Alpha-beta search.
//!
//! [`driver`] deepens step by step and reports; [`root`] scores the moves at each step; [`node`] is
//! one inner position, whose children [`split`] may share among threads; [`frontier`] and
//! [`endgame`] take over near the leaves.

mod clock;
mod control;
mod driver;
mod endgame;
mod frontier;
mod level;
mod limits;
mod monitor;
mod node;
mod ordering;
mod plan;
mod probcut;
mod report;
mod root;
mod split;
pub(crate) mod textbook;
mod worker;

pub use control::Control;
pub(crate) use driver::{Memory, Search};
pub(crate) use endgame::{Solver, SolverCache};
pub use level::{Level, LevelError};
pub use limits::Limits;
pub(crate) use limits::{Goal, Window};
pub(crate) use monitor::Monitor;
pub(crate) use plan::{Plan, Preferences};
pub(crate) use probcut::{Trial, TrialLog};
pub use report::{Bound, Event, Line, Report, Samples};
