//! Monte Carlo tree search, as a fair rival to alpha-beta.
//!
//! [`driver`] runs simulations on every thread and reports; [`simulation`] is one of them:
//! selection by a [`policy`], expansion of the [`tree`], a [`leaf`] value, and backpropagation.

mod driver;
mod leaf;
mod node;
mod policy;
mod settings;
mod simulation;
mod summary;
mod tree;

pub(crate) use driver::{FREE_SIMULATIONS, MctsSearch};
pub use leaf::Leaf;
pub use policy::Policy;
pub(crate) use settings::MctsSettings;
pub(crate) use tree::Tree;
