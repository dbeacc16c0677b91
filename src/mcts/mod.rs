//! Monte Carlo tree search.

mod settings;

pub(crate) use settings::{Leaf, Policy};
