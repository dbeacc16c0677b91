//! Alpha-beta search.

mod control;
mod level;
mod limits;
mod report;

pub use control::Control;
pub(crate) use level::Level;
pub use limits::Limits;
pub(crate) use limits::{Clock, Goal, Window};
pub(crate) use report::{Bound, Samples};
pub use report::{Event, Line, Report};
