//! The commands that measure the search itself.

pub(crate) mod bench;
pub(crate) mod compare;
mod positions;
pub(crate) mod tune;
mod yardstick;
