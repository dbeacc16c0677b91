//! Measurements of the search itself.

pub(crate) mod cuts;
