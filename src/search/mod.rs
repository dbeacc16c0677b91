//! Alpha-beta search.
//!
//! [`driver`] deepens iteratively and reports; [`root`] scores the moves in each iteration;
//! [`alphabeta`] is one inner node, whose children [`split`] may share among threads; [`frontier`]
//! and [`endgame`] take over near the leaves.

// Each group imports only from those above it. First, what is asked and what is answered.
mod control;
pub(crate) mod distribution;
mod level;
mod speed;
mod window;

mod limits;
mod report;
mod time_budget;

mod plan;
mod time_scale;

mod monitor;

// What a thread works with.
mod cut_log;
mod endgame;
mod history;
mod node;
#[cfg(any(test, feature = "tools"))]
pub(crate) mod textbook;

mod move_cost;
mod picker;
mod scheduler;

mod worker;

// The steps of the search, each as methods of the worker.
mod alphabeta;
mod frontier;
mod memory;
mod ordering;
mod probcut;
mod proof_size;
mod root;
mod split;

mod driver;

pub use control::Control;
#[cfg(feature = "tools")]
pub(crate) use cut_log::CutAttempt;
pub(crate) use cut_log::CutLog;
pub use distribution::Chances;
pub(crate) use driver::Search;
pub(crate) use endgame::{Solver, SolverCache};
pub use level::{Level, LevelError};
pub(crate) use limits::Goal;
pub use limits::Limits;
pub(crate) use memory::Memory;
pub(crate) use monitor::Monitor;
pub(crate) use plan::{Plan, Preferences};
pub use report::{Bound, Event, Line, Report, Samples};
pub(crate) use time_budget::FORCED_MOVE_SCALE;
pub(crate) use window::Window;

/// The numbers of the search that can be tuned.
#[cfg(feature = "tunable")]
pub fn parameters() -> impl Iterator<Item = &'static crate::tunable::Parameter> {
    let order =
        [history::PARAMETERS, move_cost::PARAMETERS, ordering::PARAMETERS, proof_size::PARAMETERS];
    let nodes = [alphabeta::PARAMETERS, probcut::PARAMETERS];
    let moves =
        [plan::PARAMETERS, root::PARAMETERS, time_budget::PARAMETERS, time_scale::PARAMETERS];
    order.into_iter().chain(nodes).chain(moves).flatten()
}
